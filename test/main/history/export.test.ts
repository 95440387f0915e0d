import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { writeExport } from '../../../src/main/history/export.ts';
import { markdown } from '../../../src/main/history/report/html.ts';
import { createRedactor } from '../../../src/main/secrets/redactor.ts';
import { blobPath, hashOf } from '../../../src/main/store/blob-files.ts';
import { openStore, type Store } from '../../../src/main/store/store.ts';
import { ShownEventBody } from '../../../src/shared/sessions/events.ts';
import { deskhandWith } from '../../support/deskhand.ts';
import { addSampleSession, SAMPLE_TASK, screenPicture } from '../../support/sample-session.ts';
import { ended, started, stepEvents } from '../../support/sessions.ts';
import { tempFolder } from '../../support/temp.ts';

let store: Store;
let deskhand: ReturnType<typeof deskhandWith>;
let sample: Awaited<ReturnType<typeof addSampleSession>>;

beforeAll(async () => {
  deskhand = deskhandWith();
  store = await openStore(deskhand.home);
  sample = await addSampleSession(store);
});
afterAll(() => store.close());

async function exported(
  session: string,
  format: 'html' | 'json',
  { pictures = true, secret = 'no such text' } = {},
) {
  const file = join(tempFolder(), 'export');
  const secrets = createRedactor([{ value: secret, placeholder: () => '{{secret:A}}' }]);
  await writeExport(store, secrets, { session, file, format, pictures });
  return readFileSync(file, 'utf8');
}

test('JSON has the summary, valid events, and each picture under its hash', async () => {
  const { format, version, session, events, pictures } = JSON.parse(await exported('sample', 'json'));
  expect({ format, version }).toEqual({ format: 'deskhand-session', version: 1 });
  expect(session).toMatchObject({ id: 'sample', title: SAMPLE_TASK, status: 'done', steps: 7, cost: 0.11 });
  expect(events.map(({ seq }: any) => seq)).toEqual(
    (await store.shownEvents('sample')).map(({ seq }) => seq),
  );
  for (const event of events) ShownEventBody.parse(event);
  expect(Object.keys(pictures)).toEqual(sample.screens.map(({ hash }) => hash));
  for (const [hash, { data }] of Object.entries<any>(pictures))
    expect(hashOf(Buffer.from(data, 'base64'))).toBe(hash);
});

test.each(['html', 'json'] as const)(
  '%s leaves out stored file contents, and pictures when asked',
  async (format) => {
    const whole = await exported('sample', format);
    for (const absent of [...sample.versions, 'private old', btoa('private old content')])
      expect(whole).not.toContain(absent);
    // Every PNG starts so in base64.
    expect(whole.match(/iVBORw0KGgo/g)).toHaveLength(4);
    expect(await exported('sample', format, { pictures: false })).not.toContain('iVBORw0KGgo');
  },
);

test.each(['html', 'json'] as const)(
  '%s has no secret that was saved after the run, whole or cut short',
  async (format) => {
    const secret = 'canary-7Q2-with-a-long-tail';
    const view = { type: 'terminal', output: `${secret} ${btoa(secret)}`, exitCode: 0 };
    const [proposed, ...rest] = stepEvents(1, secret, 'done', { view });
    proposed.description.title = `Type “${secret.slice(0, 14)}…”`;
    proposed.input = { type: secret };
    // The title is cut in the middle of the secret.
    await store.append(format, [
      started(`${'x'.repeat(108)} ${secret}`),
      proposed,
      ...rest,
      ended(`It was ${secret}`),
    ]);
    const text = await exported(format, format, { secret });
    expect(text).toContain('It was {{secret:A}}');
    expect(text).not.toContain('canary');
    expect(text).not.toContain(btoa(secret).slice(0, 12));
  },
);

test('a secret that is also one of Deskhand’s own words spoils nothing', async () => {
  const { events } = JSON.parse(await exported('sample', 'json', { secret: 'step_finished' }));
  for (const event of events) ShownEventBody.parse(event);
});

test('a replay’s JSON has no screen of its recording, and no secret in a value of any name', async () => {
  const picture = sample.screens[0]!;
  const steps = [{ type: 'wait' as const, id: '1', seconds: 1, screen: { picture } }];
  const start = started('Replay');
  start.options.routine = { id: 'r', name: 'R', values: { status: 'canary-7Q2' }, useModel: false };
  const routine = { name: 'R', goal: 'Wait', values: [], steps };
  await store.append('replay', [start, { type: 'routine_started', routine }, ended('Done')]);
  const text = await exported('replay', 'json', { secret: 'canary-7Q2' });
  expect(JSON.parse(text).pictures).toEqual({});
  expect(text).not.toContain('canary');
});

test('a missing picture costs only that picture', async () => {
  const [lost, kept] = await Promise.all(
    [20, 21].map(async (x) => store.putPicture('gap', await screenPicture(0, [[x, 0, 5, 5, 0]]))),
  );
  await store.append('gap', [
    started('Gap'),
    ...stepEvents(1, 'a', 'done', { picture: lost }),
    ...stepEvents(2, 'b', 'done', { picture: kept }),
  ]);
  rmSync(blobPath(store.folder, lost!.hash));
  expect((await exported('gap', 'html')).match(/This picture is missing|<image /g)).toEqual([
    'This picture is missing',
    '<image ',
  ]);
  expect(Object.keys(JSON.parse(await exported('gap', 'json')).pictures)).toEqual([kept!.hash]);
});

test('a session of 5,000 steps is exported whole, with its many pictures made smaller', async () => {
  const real = await store.putPicture('long', await screenPicture(2));
  const picture = (step: number) => (step > 400 ? real : { ...real, hash: hashOf(Buffer.from(`${step}`)) });
  const steps = Array.from({ length: 5000 }, (_, index) =>
    stepEvents(index + 1, 'text', 'done', { picture: picture(index + 1) }),
  );
  await store.append('long', [started('Long'), ...steps.flat(), ended('Done')]);
  const report = await exported('long', 'html');
  expect(report.match(/<article /g)).toHaveLength(5000);
  expect(report.match(/data:image\/\w+/g)).toEqual(['data:image/jpeg']);
});

test('Markdown never yields a tag or an attribute that could run, fetch or lead anywhere', () => {
  const pieces = [
    '<',
    '>',
    '"',
    '[',
    '](',
    ')',
    '![',
    'a',
    ' ',
    '\n',
    '`',
    '```',
    '<a href="x">',
    '</a>',
    '<img src=x>',
    '<script>',
    'https://a.example',
    'javascript:b',
    '[^1]',
    '[^1]: ',
    '|',
    '|-|',
    '- [x] ',
    '# ',
    '&quot;',
  ];
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 25 }), (text) => {
      for (const [tag] of markdown(text).text.matchAll(/<[^>]*>/g)) {
        expect(tag).toMatch(
          /^<\/?(div|p|h3|span|ul|ol|li|pre|code|em|strong|del|blockquote|table|thead|tbody|tr|th|td|br|hr|sup|section)\b/,
        );
        expect(tag.replace(/"[^"]*"/g, '')).not.toMatch(/ (href|src|style|on\w+)=/);
      }
    }),
    { seed: 7, numRuns: 1000 },
  );
});

test('an export that fails or is stopped leaves the folder as it was', async () => {
  const folder = tempFolder();
  const file = join(folder, 'report.html');
  writeFileSync(file, 'earlier');
  mkdirSync(join(folder, 'taken.html'));
  const write = (more: object) =>
    writeExport(store, createRedactor([]), {
      session: 'sample',
      file,
      format: 'html',
      pictures: true,
      ...more,
    });
  await expect(write({ signal: AbortSignal.abort() })).rejects.toThrow(/abort/i);
  await expect(write({ file: join(folder, 'taken.html') })).rejects.toThrow('it is a folder');
  await expect(write({ file: join(folder, 'no', 'a.html') })).rejects.toThrow('its folder does not exist');
  expect(readdirSync(folder)).toEqual(['report.html', 'taken.html']);
  expect(readFileSync(file, 'utf8')).toBe('earlier');
});

test('the command writes a file for its owner alone, with the secrets of its environment taken out', async () => {
  const env = { DESKHAND_SECRET_CLIENT: 'Northwind' };
  const { code } = await deskhand.run(['export', 'sam', '--output', 'Report.HTML', '--no-pictures'], { env });
  const file = join(deskhand.env.HOME, 'Report.HTML');
  expect(code).toBe(0);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readFileSync(file, 'utf8')).toContain('Pictures were left out');
  expect(readFileSync(file, 'utf8')).not.toContain('Northwind');
});

test.each([
  [['sample'], '--output is missing'],
  [['sample', '--output', 'a.pdf'], '.html or .json'],
  [['nothing', '--output', 'a.json'], 'no session'],
])('export %j is wrong usage', async (args, words) => {
  expect(await deskhand.run(['export', ...args])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(words),
  });
});
