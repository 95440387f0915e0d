/** The chore: a page in DokuWiki for each expense claim. */
import { drafting } from '../../test/main/routines/drafting.ts';
import { type Api, calls, say, tool } from '../../test/support/api/index.ts';
import { ADMIN } from '../apps/dokuwiki.ts';

export interface Claim {
  trip: string;
  person: string;
  amount: string;
}

export const RECORDED: Claim = { trip: 'lisbon-2041', person: 'Marta Keller', amount: '412.50' };

const CITIES = ['oslo', 'rome', 'porto', 'graz', 'turku', 'ghent', 'brno'];
const PEOPLE = ['Zoë O’Neill', 'Smith, Ann', 'José Núñez', '王小明', 'Lee & Sons', 'Åsa Berg'];

export const claims = (count: number, first: number): Claim[] =>
  Array.from({ length: count }, (_, index) => ({
    trip: `${CITIES[index % CITIES.length]}-${first + index}`,
    person: PEOPLE[index % PEOPLE.length]!,
    amount: (((index * 7919) % 150_000) / 100 + 1).toFixed(2),
  }));

export const pageText = ({ person, amount }: Claim) => `Owed to ${person}: ${amount} EUR`;
export const pageFile = ({ trip }: Claim) => `claims/${trip}.txt`;

export const taskFor = (origin: string) =>
  `File an expense claim in our wiki at ${origin}/doku.php. I am ${ADMIN.user} there, and my password is the secret “wiki”. ` +
  `For the trip ${RECORDED.trip}, make the page claims:${RECORDED.trip} with just the text “${pageText(RECORDED)}”. ` +
  'Then tell me the file name and the time of the last change that the wiki shows for the saved page. ' +
  'I have many such claims, with other trips, people and amounts.';

export const lookingUp = (origin: string) => ({
  ...{ format: 'deskhand-routine', version: 2, name: 'Look', goal: 'Look a claim up' },
  values: [{ name: 'trip' }],
  steps: [
    { id: '1', type: 'open', url: `${origin}/doku.php?id=claims:{{value:trip}}` },
    { id: '2', type: 'read', name: 'page', from: 'page', selector: '.pageId', pattern: '{{result:page}}' },
  ],
  outputs: [{ name: 'page', text: '{{result:page}}' }],
});

/** Has the stand-in do the chore and draft the routine, in place of a model. */
export function script(api: Api, origin: string) {
  const browser = (name: string, input = {}) => calls(tool(`browser_${name}`, input));
  api.script(
    browser('navigate', { url: `${origin}/doku.php?id=start&do=login` }),
    browser('type', { selector: 'Username', text: ADMIN.user }),
    browser('type', { selector: 'Password', text: '{{secret:wiki}}' }),
    browser('click', { selector: '#dw__login button' }),
    browser('navigate', { url: `${origin}/doku.php?id=claims:${RECORDED.trip}&do=edit` }),
    browser('type', { selector: '#wiki__text', text: pageText(RECORDED) }),
    browser('click', { selector: '#edbtn__save' }),
    browser('get_content'),
    say('Done'),
  );
  api.reviewWith(
    drafting(({ seen, edit, seenLine }) => ({
      values: Object.entries(RECORDED).map(([name, example]) => ({ name, example })),
      results: [
        {
          name: 'changed',
          example: seenLine(/Last modified: (\S+ \S+)/),
          seen: seen('Last modified'),
          pattern: 'Last modified: {{result:changed}} by',
        },
        {
          name: 'file',
          example: pageFile(RECORDED),
          seen: seen('Last modified'),
          pattern: '{{result:file}} · Last modified',
        },
      ],
      edits: Object.entries(RECORDED).map(([name, example]) => edit(example, `{{value:${name}}}`)),
      fixed: [1, 5, 6],
      optional: [{ first: 2, last: 4, label: 'signing in' }],
      checks: [{ seen: seen('Last modified'), pattern: 'Owed to {{value:person}}: {{value:amount}} EUR' }],
      outputs: ['file', 'changed'].map((name) => ({ name, text: `{{result:${name}}}` })),
    })),
  );
}
