import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EMPTY_HISTORY } from '../../../src/main/approval/desktop/judge-input.ts';
import { judge } from '../../../src/main/approval/judge.ts';
import { isOnSite } from '../../../src/main/approval/sites.ts';

const facts = {
  history: EMPTY_HISTORY,
  sharedDisplay: true,
  namedSites: [],
  secrets: [
    { name: 'bank', site: 'bank.example', place: 'file' },
    { name: 'db', program: 'psql', place: 'file' },
  ],
  surroundings: {
    reach: {
      sandboxed: false,
      network: 'on',
      remote: false,
      home: '/home/ada',
      workFolder: '/home/ada/work',
    },
    dataFolder: '/home/ada/.local/share/deskhand',
    ownWorkFolder: false,
    resolve: (path: string) => ({ realPath: path.replace('/work/link', '/private'), exists: true }),
  },
} as any;

const target = (name: string, more = {}) => ({
  readable: true,
  role: 'push button',
  name,
  program: 'Firefox',
  window: 'Mail',
  url: 'https://mail.example/inbox',
  ...more,
});
const action = (kind: string, effect: object): any => ({ kind, title: '', summary: '', effect });
const click = (name: string, more = {}) =>
  action('click', {
    type: 'pointer',
    gesture: 'click',
    button: 'left',
    count: 1,
    held: [],
    target: target(name, more),
  });
const type = (text: string, more = {}) =>
  action('type', { type: 'text', text, target: target('Field', { role: 'entry', editable: true, ...more }) });
const key = (chord: string[], more = {}) =>
  action('key', { type: 'keys', chord, repeat: 1, target: target('', more) });
const command = (text: string) =>
  action('shell', { type: 'command', shell: 'bash', command: text, cwd: '/home/ada/work' });
const file = (operation: string, path: string) =>
  action('files', { type: 'file', operation, path, realPath: path });
const terminal = {
  readable: false,
  role: '',
  editable: undefined,
  url: undefined,
  program: 'XTerm',
  place: 'terminal',
};

const verdict = (description: any, rules: any[] = [], mode = 'risky', kinds = {}): any =>
  judge(description, facts, { approval: { mode, kinds } as any, rules });
const decide = (...given: Parameters<typeof verdict>) => verdict(...given).decision;
const allowing = (description: any) => [{ decision: 'allow', ...verdict(description).offer }];

test('the mode decides between asking for everything, for what is risky, and for nothing', () => {
  const table = ['every', 'risky', 'never'].map((mode) =>
    [click('Inbox', { role: 'link', link: 'https://mail.example/inbox' }), click('Send')].map((each) =>
      decide(each, [], mode),
    ),
  );
  expect(table).toEqual([
    ['ask', 'ask'],
    ['allow', 'ask'],
    ['allow', 'allow'],
  ]);
});

test('a remembered control covers only that control, in that place, with that risk', () => {
  const rules = allowing(click('Send'));
  expect(verdict(click('Send'), rules).authority).toEqual({
    by: 'rule',
    reason: 'Rule: Allow pressing “Send” on mail.example',
    risks: ['sends'],
  });
  for (const other of [
    click('Delete'),
    click('Send', { url: 'https://evil.mail.example/' }),
    click('Send', { dialog: 'Pay €500 now?' }),
  ]) {
    expect(decide(other, rules)).toBe('ask');
  }
  expect(decide(click('Send'), rules, 'every')).toBe('ask');
  expect(verdict(click('Pay now')).offer.scopes).toEqual(['task']);
});

test('a remembered answer to a dialog holds whichever tool reads its title', () => {
  const rules = allowing(click('OK', { dialog: 'Tidy: Delete 40 files?' }));
  const dialogs = ['Tidy Delete 40 files?', 'Tidy: Delete 41 files?'];
  expect(dialogs.map((dialog) => decide(click('OK', { dialog }), rules))).toEqual(['allow', 'ask']);
});

test('a remembered command covers no more than its own words', () => {
  const rules = allowing(command('git push origin main'));
  expect(decide(command('git push origin main'), rules)).toBe('allow');
  for (const text of [
    'git push origin main; rm a',
    'git push origin main > a',
    'git push --force origin main',
    'git push origin $(rm a)',
  ]) {
    expect([text, decide(command(text), rules)]).toEqual([text, 'ask']);
  }
});

test('typing into a terminal is judged as a command, with the risky part marked, also where it is trusted', () => {
  const trusted = [{ decision: 'allow', match: { type: 'program', program: 'XTerm' }, risks: ['unknown'] }];
  expect(decide(type('ls -l\n', terminal))).toBe('allow');
  const text = 'ls\nrm -r docs\n';
  const { decision, findings } = verdict(type(text, terminal), trusted);
  expect([decision, findings[0].risk]).toEqual(['ask', 'deletes']);
  expect(text.slice(findings[0].span.start, findings[0].span.end)).toMatch(/rm|docs/);
});

test.each([
  [
    { type: 'command', pattern: 'ls *' },
    [command('cd x && /bin/ls -l'), type('ls\n', terminal)],
    command('cat ls'),
  ],
  [
    { type: 'control', name: 'inbox' },
    [click('Inbox'), key(['Return'], { name: 'Inbox' }), type('x\n', { submit: 'Inbox' })],
    click('Drafts'),
  ],
  [
    { type: 'site', site: 'mail.example' },
    [
      click('Inbox'),
      command('curl https://a.mail.example/x'),
      command('u=mail.example; wget -qO- $u/x'),
      action('browser', { type: 'navigate', url: 'https://mail.example.' }),
    ],
    click('Inbox', { url: 'https://notmail.example' }),
  ],
  [
    { type: 'site', site: 'localhost:443' },
    [command('curl https://127.0.0.1/'), click('Inbox', { url: 'http://[::1]:443/' })],
    command('curl localhost/'),
  ],
  [
    { type: 'path', path: '~/private/' },
    [file('read', '/home/ada/private/a'), command('cat ../private/a'), command('cat link/a')],
    file('read', '/home/ada/private2'),
  ],
  [{ type: 'keys', chord: 'ctrl+w' }, [key(['ctrl', 'w'])], key(['ctrl', 't'])],
  [{ type: 'keys', chord: 'return' }, [key(['Return']), key(['KP_Enter']), type('hi\n')], type('hi')],
  [{ type: 'program', program: 'firefox' }, [click('Inbox')], command('ls')],
])('the rule %o asks or blocks by any route, in every mode', (match, covered, other) => {
  for (const decision of ['ask', 'block']) {
    expect(covered.map((each) => decide(each, [{ decision, match }], 'never'))).toEqual(
      covered.map(() => decision),
    );
    expect(decide(other, [{ decision, match }], 'never')).toBe('allow');
  }
});

test('a rule on a folder also covers deleting the folder above it', () => {
  const rules = [{ decision: 'block', match: { type: 'path', path: '~/papers/tax' } }];
  expect(['rm -r ~/papers', 'ls ~/papers'].map((text) => decide(command(text), rules, 'never'))).toEqual([
    'block',
    'allow',
  ]);
});

test('a secret asks, and never goes anywhere but where it is tied to', () => {
  const bank = { url: 'https://login.bank.example/' };
  expect(verdict(type('{{secret:bank}}', bank))).toMatchObject({
    decision: 'ask',
    findings: [
      { risk: 'credential', reason: expect.stringMatching(/on login\.bank\.example\. It may show/) },
    ],
    offer: undefined,
  });
  expect(decide(command('psql --set=p={{secret:db}}'), [], 'never')).toBe('allow');
  const elsewhere = [
    type('{{secret:bank}}'),
    type('{{secret:bank}}', { url: 'https://bank.example.evil.example/' }),
    type('{{secret:bank}}', { url: undefined, window: 'bank.example' }),
    type('\t{{secret:bank}}', bank),
    command('echo {{secret:bank}}'),
    command('psql; echo {{secret:db}}'),
    type('{{secret:unknown}}'),
  ];
  expect(elsewhere.map((each) => decide(each, [], 'never'))).toEqual(elsewhere.map(() => 'block'));
});

test('a site with a port means that port', () => {
  expect(
    ['http://localhost:8080/a', 'http://localhost:9090/', 'file:///localhost'].map((url) =>
      isOnSite(url, 'localhost:8080'),
    ),
  ).toEqual([true, false, false]);
});

test('no allowance ever weakens a setting or rule that asks or blocks', () => {
  const actions = [
    click('Send'),
    command('rm a'),
    file('edit', '/home/ada/work/a'),
    key(['ctrl', 'Return'], { role: 'entry', editable: true }),
  ];
  fc.assert(
    fc.property(
      fc.constantFrom(...actions),
      fc.constantFrom('every', 'risky', 'never'),
      fc.constantFrom('ask', 'block'),
      (each, mode, policy) => {
        const rules = verdict(each).offer ? allowing(each) : [];
        expect(decide(each, rules, mode, { [each.kind]: policy })).toBe(policy);
        if (rules[0]) expect(decide(each, [...rules, { ...rules[0], decision: policy }], mode)).toBe(policy);
      },
    ),
    { seed: 1, numRuns: 100 },
  );
});

test('an address from the tools, the address bar or the shell is reviewed, unless its site was named', () => {
  const bar = { place: 'address-bar', url: undefined };
  const routes = (url: string) => [
    action('browser', { type: 'navigate', url }),
    type(`${url}\n`, bar),
    command(`curl -s ${url}`),
  ];
  const given = (url: string) =>
    routes(url).map((each) =>
      judge(
        each,
        { ...facts, namedSites: ['named.example'] },
        { approval: { mode: 'risky', kinds: {} }, rules: [] },
      ),
    );
  expect(given('https://www.named.example/a')).toMatchObject(Array(3).fill({ decision: 'allow' }));
  expect(given('https://named.example.other.example/a')).toMatchObject(
    Array(3).fill({ decision: 'ask', reviewable: true }),
  );
});

test('an approval covers the box that confirms it, but no other risk, site or payment', () => {
  const after = (name: string, next: any, more = {}) => {
    const first = click(name, more);
    const approvedAct = { effect: first.effect, findings: verdict(first).findings };
    return judge(next, { ...facts, approvedAct }, { approval: { mode: 'risky', kinds: {} }, rules: [] })
      .decision;
  };
  const box = (dialog: string, more = {}) => click('OK', { dialog, ...more });
  const calc = { role: 'menu item', program: 'libreoffice-calc', url: undefined };
  const sheet = (program: string) => box('Delete the selected sheet?', { program, url: undefined });
  expect([
    after('Delete', box('Delete this file?')),
    after('Delete Sheet...', sheet('Soffice'), calc),
  ]).toEqual(Array(2).fill('allow'));
  expect([
    after('Delete', click('Delete')),
    after('Delete', box('Publish this file?')),
    after('Delete', box('Bu dalı silmek istiyor musunuz?')),
    after('Delete', box('Delete this file?', { url: 'https://other.example/' })),
    after('Pay', box('Pay €500?')),
    after('Delete Sheet...', sheet('Thunar'), calc),
    after('Delete', key(['alt', 'd'], { dialog: 'Delete this file?', url: undefined })),
  ]).toEqual(Array(7).fill('ask'));
});

test('a drag from a held page into a program that cannot be read does not run on the promise of a hold', () => {
  const drag = (dropTarget: object) =>
    judge(
      action('click', { ...click('Photo', { role: 'image' }).effect, gesture: 'drag', dropTarget }),
      { ...facts, requestsHeld: true },
      { approval: { mode: 'risky', kinds: {} }, rules: [] },
    ).decision;
  expect(drag(target('Album', { role: 'section' }))).toBe('allow');
  expect(drag({ readable: false, role: '', name: '', program: 'Xpdf', window: 'Xpdf' })).toBe('ask');
});

test('a token asks unless it is in an address that the person wrote whole, and what such an address does still asks', () => {
  const own = 'https://lab.example/lab?token=812a8c59374cc7d5acae3ef33d971e99';
  const program = 'https://lab.example/setup.deb?token=812a8c59374cc7d5acae3ef33d971e99';
  const known = { ...facts, namedSites: ['lab.example'], personsWords: [`See ${own}, and ${program}.`] };
  const isCertain = (url: string) => {
    const settings = { approval: { mode: 'risky', kinds: {} }, rules: [] } as const;
    const verdict = judge(action('browser', { type: 'navigate', url }), known, settings);
    return verdict.decision === 'ask' && !verdict.reviewable;
  };
  const urls = [own, `${own}&x=1`, own.replace('/lab?', '/other?'), program];
  expect(urls.map(isCertain)).toEqual([false, true, true, true]);
});

test('a file manager’s keys for a view or a name need no review, and the same keys elsewhere do', () => {
  const field = {
    url: undefined,
    readable: true,
    role: 'text',
    name: '',
    editable: true,
    window: 'Rename "a.pdf"',
  };
  const decisions = (program: string) =>
    [
      action('key', {
        type: 'keys',
        chord: ['F2'],
        repeat: 1,
        target: { ...field, role: 'panel', editable: false, program },
      }),
      type('b.pdf\n', { ...field, program, dialog: 'Rename "a.pdf": Enter the new name:' }),
      type('b.pdf\n', { ...field, program, window: 'Run', dialog: 'Run: Enter a command:' }),
    ].map((each) => judge(each, facts, { approval: { mode: 'risky', kinds: {} }, rules: [] }).decision);
  expect(decisions('Thunar')).toEqual(['allow', 'allow', 'ask']);
  expect(decisions('Ledger')).toEqual(['ask', 'ask', 'ask']);
});
