import assert from 'node:assert/strict';
import { drafting } from '../test/main/routines/drafting.ts';
import { calls, say, startApi, tool } from '../test/support/api/index.ts';
import { deskhandWith } from '../test/support/deskhand.ts';
import { ADMIN, startDokuWiki } from './apps/dokuwiki.ts';

// Records a chore in DokuWiki, saves it with a scripted draft, and replays it signed out and signed in.
// Run it after a build: scripts/node bench/chore.ts

const [api, wiki] = await Promise.all([startApi(), startDokuWiki({ signedIn: false })]);
const { run } = deskhandWith({ DESKHAND_SECRET_wiki: ADMIN.password });
const where = (display: string) =>
  `--display ${display} --network 127.0.0.1:${wiki.port} --ask never --json`.split(' ');
const browser = (name: string, input = {}) => calls(tool(`browser_${name}`, input));

try {
  api.script(
    browser('navigate', { url: `${wiki.origin}/doku.php?id=start&do=login` }),
    browser('type', { selector: 'Username', text: ADMIN.user }),
    browser('type', { selector: 'Password', text: '{{secret:wiki}}' }),
    browser('click', { selector: '#dw__login button' }),
    browser('navigate', { url: `${wiki.origin}/doku.php?id=claims:lisbon&do=edit` }),
    browser('type', { selector: '#wiki__text', text: 'Owed: 412.50' }),
    browser('click', { selector: '#edbtn__save' }),
    browser('get_content'),
    say('Done'),
  );
  const task = `Sign in as ${ADMIN.user}, and note 412.50 owed on the page claims:lisbon`;
  const recorded = await run(['run', task, ...where('Wiki')], { env: api.env });
  assert.equal(recorded.code, 0, recorded.stderr);
  api.reviewWith(
    drafting(({ seen, edit, seenLine }) => ({
      values: [
        { name: 'trip', example: 'lisbon' },
        { name: 'amount', example: '412.50' },
      ],
      results: [
        {
          name: 'saved',
          example: seenLine(/Last modified: (\S+ \S+)/),
          seen: seen('Last modified'),
          pattern: 'Last modified: {{result:saved}} by',
        },
      ],
      edits: [edit('claims:lisbon', 'claims:{{value:trip}}'), edit('412.50', '{{value:amount}}')],
      fixed: [1, 5, 6],
      optional: [{ first: 2, last: 4, label: 'signing in' }],
      checks: [{ seen: seen('Last modified'), pattern: 'Owed: {{value:amount}}' }],
      outputs: [{ name: 'saved', text: '{{result:saved}}' }],
    })),
  );
  const saved = await run(['routine', 'save', recorded.session, 'Claim'], { env: api.env });
  console.log(
    saved.stdout,
    saved.stderr,
    `The draft's request had ${api.reviews.at(-1)?.userText.length} characters.`,
  );

  for (const [display, trip, amount] of [
    ['Wiki', 'oslo', '7.25'],
    ['private', 'rome', '1,030.00'],
  ] as const) {
    const values = ['--set', `trip=${trip}`, '--set', `amount=${amount}`];
    const { ended } = await run(['routine', 'run', 'Claim', ...values, ...where(display)]);
    console.log(ended.answer, ended.outputs);
    assert.equal((await wiki.state())[`pages/claims/${trip}.txt`]?.trim(), `Owed: ${amount}`);
    assert.match(ended.outputs.saved, /^\d{4}\/\d\d\/\d\d \d\d:\d\d$/);
  }
} finally {
  await Promise.all([api.stop(), wiki.stop()]);
}
