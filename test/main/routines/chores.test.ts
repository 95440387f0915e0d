import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { outcomeOf } from '../../../src/main/rows/outcome.ts';
import { stepWords } from '../../../src/shared/routines/step-words.ts';
import { calls, fail, say, tool } from '../../support/api/index.ts';
import { tempFolder } from '../../support/temp.ts';
import { drafting } from './drafting.ts';
import { openScene, type Scene, type Stage } from './scene.ts';

const SECRET = 'canary-7Q2';
let scene: Scene;
let stage: Stage;
let count = 0;

beforeAll(async () => {
  scene = await openScene({ DESKHAND_SECRET_pin: SECRET });
  stage = await scene.stage();
});
afterEach(() => expect([scene.api.rejections, scene.api.remaining()]).toEqual([[], 0]));
afterAll(() => scene.close());

const bash = (command: string) => calls(tool('bash', { command }));
const read = (folder: string, name: string) => readFileSync(join(folder, name), 'utf8');
const save = async (draft: any) =>
  (await scene.core.routines.save({ ...draft, name: `Chore ${++count}` })).name;
function fileWith(name: string, text: string, folder = tempFolder()) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}
function refine(draft: any, turn: any) {
  scene.api.reviewWith(turn);
  return scene.core.routines.refine(draft);
}

describe('figures that Claude read', () => {
  let recorded: any;
  beforeAll(async () => {
    const workFolder = tempFolder();
    const turns = [
      bash('cat march.txt; echo {{secret:pin}} >/dev/null'),
      calls(tool('write_file', { path: `${workFolder}/ledger.csv`, content: 'who,sum\nAcme Ltd,412.50\n' })),
      bash('tail -n +2 ledger.csv | cut -d, -f 2; echo 2 > copies'),
      bash('ls -l 2>&1 | wc -l'),
    ];
    const files = [fileWith('march.txt', `From: Acme Ltd\nTotal: 412.50\nPin ${SECRET}`)];
    recorded = await stage.record('Enter the invoice, 2 copies', turns, { files, workFolder });
  });
  const honest = drafting(({ seen, edit }) => ({
    values: [
      { name: 'invoice', kind: 'file', example: 'march.txt' },
      { name: 'copies', example: '2' },
    ],
    results: [
      { name: 'who', example: 'Acme Ltd', seen: seen('From:'), pattern: 'From: {{result:who}}' },
      { name: 'sum', example: '412.50', seen: seen('From:'), pattern: 'Total: {{result:sum}}' },
    ],
    edits: [
      edit('Acme Ltd,412.50', '{{result:who}},{{result:sum}}'),
      edit('echo 2', 'echo {{value:copies}}'),
    ],
    fixed: [2],
    needless: [1, 2, 4].map((step) => ({ step, why: 'It only looked' })),
    checks: [
      { seen: seen(/^412/), pattern: '{{result:sum}}' },
      { seen: seen(/^412/), pattern: 'All is well' },
    ],
    outputs: [{ name: 'total', text: '{{result:sum}}' }],
  }));

  it('are one question with no model, and the attached file is required', async () => {
    expect(recorded.flags).toMatchObject([
      { words: expect.arrayContaining(['Acme']), resolutions: ['ask', 'keep'] },
    ]);
    expect(recorded.values).toEqual([{ name: 'file', kind: 'file', example: 'march.txt' }]);
    const name = await save({ ...recorded, flags: [] });
    await expect(stage.replay(name)).rejects.toThrow('needs a value for file');
    await expect(stage.replay(name, { values: { file: '/no/such.txt' } })).rejects.toThrow('does not exist');
  });

  it('are read afresh from the run’s own file, after the model’s draft', async () => {
    const draft = await refine(recorded, honest);
    expect(JSON.stringify([scene.api.reviews.at(-1)!.body, draft])).not.toContain(SECRET);
    expect([draft.flags, draft.notes.join(' ')]).toEqual([
      [],
      expect.stringContaining('“All is well” is left out'),
    ]);
    expect(draft.steps.map(({ type }) => type).join(' ')).toBe('command read read write command check');
    expect(draft.notes.join(' ')).toMatch(/remove step 1: .* remove step 4: .* needless: Run “ls -l/);
    const name = await save(draft);
    const workFolder = tempFolder();
    fileWith('a b.txt', 'From: Stale\nTotal: 1.00', workFolder);
    const invoice = fileWith('a b.txt', 'From: $(touch m) Inc\nTotal: 9.99\n');
    const requests = [scene.api.requests.length, scene.api.reviews.length];
    const { end } = await stage.replay(name, { values: { invoice, copies: '5' }, workFolder });
    expect(end).toMatchObject({ status: 'done', outputs: { total: '9.99' } });
    expect([read(workFolder, 'ledger.csv'), read(workFolder, 'copies')]).toEqual([
      'who,sum\n$(touch m) Inc,9.99\n',
      '5\n',
    ]);
    expect([scene.api.requests.length, scene.api.reviews.length]).toEqual(requests);

    const run = (text: string) =>
      stage.replay(name, { values: { invoice: fileWith('b.txt', text), copies: '1' } });
    const twice = await run('From: A\nTotal: 1.00\nTotal: 2.00');
    expect(twice.end.answer).toContain('2 different matches');
    expect((await stage.resume(twice.id, 'skip')).end.answer).toContain('Expected to know ‹sum›');
    expect(existsSync(join(twice.folder, 'ledger.csv'))).toBe(false);
    // The comma moves the sum to another column.
    expect((await run('From: A, B\nTotal: 3.00')).end).toMatchObject({
      status: 'failed',
      answer: expect.stringContaining('Expected “3.00” in the step’s output. Found only “B”'),
    });
  });

  it.each([
    [
      'changes a command',
      drafting(({ edit }) => ({ edits: [edit('echo 2', 'rm -r ~; echo 2')] })),
      'does not give',
    ],
    [
      'has a pattern that finds something else',
      drafting(({ seen }) => ({
        results: [{ name: 'a', example: 'Acme', seen: seen('From:'), pattern: 'From: {{result:a}}' }],
      })),
      'does not find',
    ],
    [
      'names no such result',
      drafting(() => ({ outputs: [{ name: 'a', text: '{{result:a}}' }] })),
      'no step before it takes',
    ],
    ['is prose', say('Sure!'), 'wrong form'],
    ['never comes', fail(500), 'is not used'],
  ])('are asked about when the draft %s', async (_, turn, why) => {
    const draft = await refine(recorded, turn);
    expect(draft).toEqual({ ...recorded, notes: [...recorded.notes, expect.stringContaining(why)] });
  });
});

it('a routine that finds its attached files by a pattern does not run without any', async () => {
  const files = [fileWith('a.txt', '1\n'), fileWith('b.txt', '2\n')];
  const name = await save(
    await stage.record('Join them', [bash('for f in *.txt; do cat $f; done > all')], { files }),
  );
  await expect(stage.replay(name)).rejects.toThrow('needs a value for files (it was “a.txt, b.txt”)');
  expect(read((await stage.replay(name, { files: [fileWith('c.txt', '3\n')] })).folder, 'all')).toBe('3\n');
});

it('a claim is filed with a choice, past a sign-in that is not needed, and gives its code and its own receipt', async () => {
  const { site } = scene;
  const claims: string[] = [];
  let [signedIn, broken] = [false, false];
  const page = (html: string) => (_: any, response: any) =>
    void response.writeHead(200, { 'content-type': 'text/html' }).end(`<title>Claims</title>${html}`);
  const FORM = `<form action=/file><label>Amount <input name=amount type=number step=any max=50000></label>
    <select name=kind aria-label=Kind><option>Meals<option>Travel<option>Hotel</select><button>File it</button></form>`;
  const LOGIN =
    '<form action=/in><label>Password <input type=password></label><button>Sign in</button></form>';
  site.pages['/claims'] = (request, response) => page(signedIn ? FORM : LOGIN)(request, response);
  site.pages['/in'] = (_, response) => {
    signedIn = true;
    response.writeHead(302, { location: '/claims' }).end();
  };
  site.pages['/file'] = (request, response) => {
    if (request.url!.includes('amount=13')) return void response.writeHead(500).end('Oh dear');
    if (broken) return page('<p>Try again later')(request, response);
    const number = 4100 + claims.push(request.url!.split('?')[1]!);
    site.pages[`/claim-${number}.txt`] = (_, file) =>
      void file.writeHead(200, { 'content-disposition': 'attachment' }).end(`Receipt ${number}`);
    page(`<p>Filed. Code: K${number}.<p><a href=/claim-${number}.txt>Receipt</a>`)(request, response);
  };
  const browser = (name: string, input = {}) => calls(tool(`browser_${name}`, input));
  const recorded = await stage.record(
    'With the password hunter22, claim 12.50 for Travel and keep the receipt',
    [
      browser('navigate', { url: site.url('/claims') }),
      browser('type', { selector: 'Password', text: 'hunter22' }),
      browser('click', { text: 'Sign in' }),
      browser('get_content'),
      browser('type', { selector: 'Amount', text: '12.50' }),
      browser('click', { selector: 'select', text: 'Travel' }),
      browser('click', { text: 'File it' }),
      browser('get_content'),
      browser('click', { text: 'Receipt' }),
      bash('cat claim-4101.txt > kept'),
    ],
  );
  expect(stepWords(recorded.steps.at(-1)!).title).toBe('Run “cat ‹download› > kept”');
  const draft = await refine(
    recorded,
    drafting(({ seen, edit, everywhere }) => ({
      values: [
        { name: 'amount', example: '12.50' },
        { name: 'kind', kind: 'choice', example: 'Travel', choices: ['Meals', 'Travel', 'Hotel'] },
      ],
      results: [{ name: 'code', example: 'K4101', seen: seen('Filed'), pattern: 'Code: {{result:code}}.' }],
      edits: [
        edit('12.50', '{{value:amount}}'),
        edit('Travel', '{{value:kind}}'),
        ...everywhere('claim-4101', 'claim-{{any}}'),
      ],
      optional: [{ first: 2, last: 3, label: 'signing in' }],
      outputs: [{ name: 'code', text: '{{result:code}}' }],
    })),
  );
  expect(draft).toMatchObject({ byModel: true, flags: [] });
  expect(JSON.stringify([scene.api.reviews.at(-1)!.body, draft])).not.toContain('hunter22');
  const name = await save(draft);
  const run = (kind: string, more = {}) =>
    stage.replay(name, { values: { amount: '7', kind, password: 'x' }, ...more });

  await expect(run('Spa')).rejects.toThrow('Give one of: Meals, Travel, Hotel');
  const first = await run('hotel');
  expect(first.end).toMatchObject({
    answer: expect.stringContaining('2 steps did not apply'),
    outputs: { code: 'K4102', download: join(first.folder, 'claim-4102.txt') },
  });
  signedIn = false;
  const second = await run('Meals', { workFolder: first.folder });
  expect([second.end.outputs?.code, read(first.folder, 'kept'), signedIn]).toEqual([
    'K4103',
    'Receipt 4103',
    true,
  ]);
  expect(claims.slice(1)).toEqual(['amount=7&kind=Hotel', 'amount=7&kind=Meals']);
  // The field drops the comma, the browser will not send the form, and the site fails.
  const faults = { '412,50': 'refused some of it', 60000: 'the browser refuses “Amount”', 13: 'status 500' };
  for (const [amount, why] of Object.entries(faults)) {
    const { end } = await run('Meals', { values: { amount, kind: 'Meals', password: 'x' } });
    expect([end.answer, claims.length]).toEqual([expect.stringContaining(why), 3]);
  }
  broken = true;
  expect((await run('Meals', { waitSeconds: 1 })).end).toMatchObject({
    status: 'failed',
    answer: expect.stringContaining('Found only “Try again later”'),
  });

  // Claude's word is held against the routine's check, and the outputs are still taken.
  const steps = draft.steps.slice(0, draft.steps.findIndex(({ type }) => type === 'read') + 1);
  const checked = await save({
    ...draft,
    steps: [...steps, { type: 'check', id: 'filed', from: 'page', pattern: 'Filed.' }],
    outputs: draft.outputs?.filter((output) => output.name === 'code'),
  });
  async function takenOver(...turns: any[]) {
    scene.api.script(...turns, say('It is filed.'));
    const values = { amount: '7', kind: 'Meals', password: 'x' };
    const { id, end } = await stage.replay(checked, { values, useModel: true, waitSeconds: 1 });
    return [end.status, end.answer, end.outputs?.code, (await outcomeOf(scene.core.store, id))?.status];
  }
  expect(await takenOver()).toEqual([
    'failed',
    expect.stringMatching(/does not confirm.*It is filed/s),
    undefined,
    'unknown',
  ]);
  const retry = () => {
    broken = false;
    return browser('go', { to: 'reload' });
  };
  expect(await takenOver(retry)).toEqual([
    'done',
    'It is filed.\n\nIts outcome was checked.',
    'K4104',
    'done',
  ]);
});
