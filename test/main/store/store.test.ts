import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { blobPath } from '../../../src/main/store/blob-files.ts';
import { changeSettings, readSettings } from '../../../src/main/store/settings.ts';
import { openStore, type Store } from '../../../src/main/store/store.ts';
import { HistoryQuery } from '../../../src/shared/sessions/history.ts';
import { advanceTimeline } from '../../../src/shared/sessions/timeline.ts';
import { ended, started, stepEvents } from '../../support/sessions.ts';
import { tempFolder } from '../../support/temp.ts';

let folder: string;
let store: Store;
const find = async (query: object) => store.findSessions(HistoryQuery.parse(query));
const ids = async (query: object) => (await find(query)).map(({ id }) => id);
const filesIn = () =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name));

beforeEach(async () => {
  folder = join(tempFolder(), 'data');
  store = await openStore(folder);
});
afterEach(() => store.close());

test('events come back as they went in, and the stored summary is their fold', async () => {
  const bodies = [
    started('Täsk \u0000 😀'),
    ...stepEvents(1, 'typed'),
    { type: 'message', role: 'user', content: [] },
    ended('Yes'),
  ] as const;
  const written = await store.append('a', bodies);
  await store.close();
  store = await openStore(folder);
  expect(await store.events('a')).toEqual(written);
  const shown = await store.shownEvents('a');
  const after = async (seq: number) =>
    JSON.parse(new TextDecoder().decode(await store.shownEventsJson('a', seq)));
  expect([await after(0), await after(1e6)]).toEqual([shown, []]);
  expect(shown.map(({ seq }) => seq)).toEqual([1, 2, 3, 4, 6]);
  expect(await store.summary('a')).toEqual(advanceTimeline(undefined, shown)?.summary);
});

test('a session has one owner, and counts as interrupted only once that has gone', async () => {
  const owner = await openStore(folder);
  await owner.append('a', [started('Task'), ...stepEvents(1, 'x').slice(0, 2)]);
  expect((await store.summary('a')).status).toBe('running');
  await expect(
    store.append('a', [{ type: 'session_resumed', display: ':1', workFolder: '/w' }]),
  ).rejects.toThrow(/Another Deskhand/);
  await expect(store.deleteSessions(['a'])).rejects.toThrow(/still running/);
  await owner.close();
  expect((await store.summary('a')).status).toBe('interrupted');
  expect((await store.events('a')).slice(-2)).toMatchObject([
    { type: 'step_finished', outcome: 'unknown' },
    { type: 'session_interrupted' },
  ]);
});

test('another process’s events and stop requests are heard', async () => {
  const other = await openStore(folder);
  const heard = { changed: 0, stop: 0 };
  const ends = [store.listen('changed', () => heard.changed++), other.listen('stop', () => heard.stop++)];
  const { cursor } = await store.changesSince();
  await other.append('a', [started('Task')]);
  expect(await store.requestStop()).toEqual(['a']);
  await expect.poll(() => heard.changed > 0 && heard.stop > 0).toBe(true);
  expect(await store.changesSince(cursor)).toMatchObject({
    events: [{ session: 'a' }],
    summaries: [{ id: 'a' }],
  });
  expect([await other.stopRequests(), await store.stopRequests()]).toEqual([['a'], []]);
  for (const end of ends) end();
  await other.close();
});

test('several processes can open new data at once, and keep each other’s settings', async () => {
  const fresh = join(tempFolder(), 'data');
  const stores = await Promise.all([1, 2, 3, 4].map(() => openStore(fresh)));
  await Promise.all([
    changeSettings(stores[0]!, { theme: 'dark' }),
    changeSettings(stores[1]!, { parallel: 2 }),
  ]);
  expect(await readSettings(stores[2]!)).toMatchObject({ theme: 'dark', parallel: 2, maxSteps: 500 });
  await Promise.all(stores.map((each) => each.close()));
});

test.each([
  ['發票', '請把三月的發票寄給會計'],
  ['票', '請把三月的發票寄給會計'],
  ['メール', 'ﾒｰﾙを送る'],
  ['فاتوره', 'أرسل الفَاتُورَة'],
  ['STRASSE cafe', 'Das Café in der Hauptstraße'],
  ['ls', 'run ls -l'],
  ['voice.pd', 'invoice.pdf'],
  ['"50%" AND*', 'save "50%" and* more'],
  ['😀', 'ok😀'],
  ['"Zanzibar"', 'fly to Zanzibar in May'],
  ['“Zanzibar”?', 'fly to Zanzibar in May'],
  ["'Zanzibar'", 'fly to Zanzibar in May'],
  ['"Zanzibar', 'fly to Zanzibar in May'],
  ['「發票」。', '請把三月的發票寄給會計'],
  ['timesheet,', 'the timesheet for May'],
  ['may,timesheet - (for)', 'the timesheet for May'],
  ['«to Zanzibar, in»', 'fly to Zanzibar in May'],
  ["don't", 'I don’t know'],
  ['it’s', "so it's late"],
  ['2019-2020', 'years 2019–2020 only'],
  ['q3', 'report (Q3) done'],
  ['(q3)', 'report Q3 done'],
  ['4,821.50', 'pay 4,821.50 now'],
  ['C#', 'learn C# now'],
  ['???', 'what ??? now'],
])('“%s” finds “%s” at its step, while it runs and afterwards', async (text, typed) => {
  await store.append('other', [started('Other'), ...stepEvents(1, 'nothing here'), ended('')]);
  await store.append('a', [started('Task'), ...stepEvents(1, 'first'), ...stepEvents(2, typed)]);
  const hits = [{ id: 'a', hit: { step: 2, text: expect.stringContaining(typed) } }];
  expect(await find({ text })).toMatchObject(hits);
  await store.append('a', [ended('')]);
  expect(await find({ text })).toMatchObject(hits);
});

test('a phrase in quotes needs its words together and in order, and every word counts', async () => {
  const many = Array.from({ length: 14 }, (_, index) => `word${index}x`).join(' ');
  await store.append('a', [started(`Pay the rent in C ${many}`), ended('')]);
  await store.append('b', [started('Rent the flat, then pay'), ended('')]);
  await store.labelSession('b', { title: 'New home' });
  const queries = [
    'pay rent',
    '"pay the rent"',
    '‘the flat’ pay',
    '"rent pay"',
    '“new home”',
    'C#',
    `${many} no`,
  ];
  expect(await Promise.all(queries.map((text) => ids({ text })))).toEqual([
    ['b', 'a'],
    ['a'],
    ['b'],
    [],
    ['b'],
    [],
    [],
  ]);
});

test('the end of a long answer is found', async () => {
  await store.append('a', [started('Task'), ended(`${'word '.repeat(5000)}Zanzibar`)]);
  expect(await ids({ text: 'zanzibar' })).toEqual(['a']);
});

test('any stretch of three or more characters is found, and no query is a syntax error', async () => {
  let count = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.string({ unit: fc.constantFrom(...'abÉß"*^:-(中文かـعش😀\\\''), minLength: 6, maxLength: 20 }),
      fc.string({ unit: 'binary' }),
      async (typed, noise) => {
        const id = `s${count++}`;
        await store.append(id, [started('Task'), ...stepEvents(1, `x${typed}`), ended('')]);
        expect(await ids({ text: `x${typed}`, limit: 1000 })).toContain(id);
        const inner = [...typed].slice(1).join('');
        if ([...inner.replaceAll('ـ', '')].length >= 3)
          expect(await ids({ text: inner, limit: 1000 })).toContain(id);
        await find({ text: noise });
      },
    ),
    { seed: 1, numRuns: 100 },
  );
});

test('words may be anywhere in a session, and filters, names and pins apply', async () => {
  await store.append(
    'a',
    [started('Pay the rent'), ...stepEvents(1, 'March', 'denied'), ended('Paid', 'failed')],
    1000,
  );
  await store.append(
    'b',
    [started('Pay the tax', { type: 'display', display: ':2' }), ended('Done in March')],
    2000,
  );
  expect(await ids({ text: 'pay march' })).toEqual(['b', 'a']);
  expect(await ids({ text: 'rent tax' })).toEqual([]);
  const filters = [
    { denied: true },
    { statuses: ['done'] },
    { desktop: 'Display :2' },
    { from: 1500 },
    { to: 1500 },
  ];
  expect(await Promise.all(filters.map(ids))).toEqual([['a'], ['b'], ['b'], ['b'], ['a']]);
  await store.labelSession('a', { title: 'Landlord', pinned: true });
  expect([await ids({}), await ids({ text: 'landlord' })]).toEqual([['a', 'b'], ['a']]);
  expect(await store.sessionsIdleSince(3000)).toEqual(['b']);
});

test('spending is added up by local day', async () => {
  const tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0 };
  const spend = (cost: number, at: Date) =>
    store.append('a', [{ type: 'usage', model: 'm', tokens, cost }], at.getTime());
  await store.append('a', [started('Task')]);
  await spend(1, new Date(2027, 2, 26, 23, 59));
  await spend(2, new Date(2027, 2, 28, 0, 0));
  await spend(4, new Date(2027, 2, 28, 23, 59));
  const days = await store.spendingByDay(3, new Date(2027, 2, 28, 12).getTime());
  expect(days.map(({ day, cost }) => [new Date(day).getDate(), cost])).toEqual([
    [26, 1],
    [27, 0],
    [28, 6],
  ]);
});

test('deleting a session removes its words and its own pictures, and only the owner can read anything', async () => {
  await store.append('a', [started('Task'), ...stepEvents(1, 'zqxjv'), ended('')]);
  await store.append('b', [started('Task'), ended('')]);
  const [own, shared] = await Promise.all(
    ['own', 'shared'].map((text) => store.blobs.put('a', Buffer.from(text))),
  );
  await store.blobs.put('b', Buffer.from('shared'));
  expect(
    [folder, ...filesIn().filter((path) => /deskhand\.db|blobs/.test(path))].filter(
      (path) => statSync(path).mode & 0o077,
    ),
  ).toEqual([]);
  await store.deleteSessions(['a']);
  expect([await store.blobs.get(own!), String(await store.blobs.get(shared!))]).toEqual([
    undefined,
    'shared',
  ]);
  expect(await store.diskUse()).toMatchObject({ sessions: 1, pictureBytes: 6 });
  await store.close();
  expect(
    filesIn().filter((path) => statSync(path).isFile() && /zqx|qxj|xjv/.test(readFileSync(path, 'latin1'))),
  ).toEqual([]);
});

test('a damaged or missing picture reads as missing, and is mended when it is put again', async () => {
  const hash = await store.blobs.put('a', Buffer.from('picture'));
  writeFileSync(blobPath(folder, hash), 'pict');
  expect(await store.blobs.get(hash)).toBeUndefined();
  await store.blobs.put('a', Buffer.from('picture'));
  expect(String(await store.blobs.get(hash))).toBe('picture');
  rmSync(blobPath(folder, hash));
  expect(await store.blobs.get(hash)).toBeUndefined();
});

test('a step whose result could not be recorded has an unknown outcome once the session is resumed', async () => {
  await store.append('a', [started('Task'), ...stepEvents(1, 'typed').slice(0, 2), ended('', 'failed')]);
  await store.append('a', [{ type: 'session_resumed', display: ':1', workFolder: '/home/ada/work' }]);
  expect((await store.events('a')).slice(-2)).toMatchObject([
    { type: 'step_finished', step: 1, outcome: 'unknown', seq: 5 },
    { type: 'session_resumed', seq: 6 },
  ]);
  expect(await store.requestStop('a')).toEqual(['a']);
});

test('a page of results is the same whether the newest sessions fill it or the index does', async () => {
  const words = ['invoice', 'March', '發票', 'فاتورة', 'a.csv', 'say"so', 'ab'];
  const texts = fc.sample(fc.subarray(words, { minLength: 1 }), { seed: 7, numRuns: 130 });
  for (const [index, text] of texts.entries()) {
    await store.append(
      `s${index}`,
      [started(text.join(' ')), ...(index % 40 ? [ended('')] : [])],
      1e12 + index,
    );
  }
  for (const text of [...words, 'i', 'voi', '票', 'march 發票', 'ab invoice a.csv']) {
    const all = await ids({ text, limit: 200 });
    expect(all.length).toBeGreaterThan(5);
    for (const offset of [0, 3, 40]) {
      expect(await ids({ text, offset, limit: 5 })).toEqual(all.slice(offset, offset + 5));
    }
  }
});
