/**
 * A chore in DokuWiki is done once, saved, and replayed for each row of a table. Run it after a build:
 *
 *   scripts/node bench/rows/index.ts [--relay FOLDER] [--rows N] [--seed N] [whole] [kills] [memory]
 *
 * By default the recording and the draft are scripted. With --relay they come from whoever answers in FOLDER and
 * then in FOLDER/reviews; see ../jobs/answer.ts. It exits with 1 if a target is missed.
 */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { outline } from '../../src/main/cli/routine-review.ts';
import { median, type Row } from '../support.ts';
import { claims, pageFile } from './claims.ts';
import { type Office, openOffice } from './office.ts';

const KILLS = 10;
const MANY_ROWS = 1000;

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  options: { relay: text, rows: text, seed: text },
  allowPositionals: true,
});
const count = Number(values.rows ?? 100);
let seed = Number(values.seed ?? 1 + (Date.now() % 100_000));
console.error(`Seed: ${seed}`);
const random = () => {
  seed = (seed * 48_271) % 2_147_483_647;
  return (seed % 10_007) / 10_007;
};
const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;
const exactly = (measure: string, ours: number, target: number, against = ''): Row => ({
  ...{ measure, against, ours: `${ours}`, target: `${target}`, met: ours === target },
});
const noted = (measure: string, ours: string, against = ''): Row => ({
  measure,
  ours,
  against,
  target: '',
  met: true,
});

type Recording = Awaited<ReturnType<Office['record']>>;

async function whole(office: Office, recording: Recording): Promise<Row[]> {
  const rows = claims(count, 1000);
  const table = office.tableOf('whole', rows);
  const before = office.modelRequests();
  const ends: number[] = [];
  const { cards, code, stderr } = await table.run(
    [],
    ({ type }) => type === 'row' && ends.push(performance.now()),
  );
  if (code !== 0)
    console.error(
      stderr,
      table.results().find(({ status }) => status !== 'done'),
    );
  const { lost, twice, right } = await office.audit(rows, table.results());
  const times = ends.slice(1).map((end, index) => end - ends[index]!);
  return [
    exactly(`Cards for ${count} rows`, cards, 1, `${recording.cards} in the recording`),
    exactly('Model requests', office.modelRequests() - before, 0, `${recording.requests} in the recording`),
    exactly('Rows with every output right', right, count),
    exactly('Rows lost or done twice', lost + twice, 0),
    noted(
      'Time for a row, median',
      seconds(median(times) ?? 0),
      `${seconds(recording.ms)} recorded, ${seconds(recording.acting)} of it in steps`,
    ),
  ];
}

/** A row whose outcome is unknown is settled as a person would, by looking for its page. */
async function kills(office: Office): Promise<Row[]> {
  const rows = claims(count, 3000);
  const table = office.tableOf('kills', rows);
  const before = office.modelRequests();
  let [cards, killed] = [0, 0];
  for (let round = 0; round < KILLS; round++) {
    // Some time into one of the next few rows, or the first, in which the desktop starts and the routine signs in.
    let left = Math.floor((random() * count) / KILLS);
    let [span, began] = [4000, 0];
    let timer: NodeJS.Timeout | undefined;
    const result = await table.run([], ({ type, at }, pid) => {
      if (type === 'session_ended') span = at - began;
      if (type !== 'session_started') return;
      began = at;
      if (left-- === 0) timer = setTimeout(() => process.kill(pid, 'SIGKILL'), random() * span * 1.1);
    });
    clearTimeout(timer);
    cards += result.cards;
    killed += Number(result.code === null);
  }
  cards += (await table.run()).cards;
  const state = await office.wiki.state();
  const unknown = table
    .results()
    .flatMap(({ row, status }, index) =>
      status === 'unknown' ? { row, saved: `pages/${pageFile(rows[index]!)}` in state } : [],
    );
  const [saved, unsaved] = [true, false].map((is) =>
    unknown.flatMap((each) => (each.saved === is ? each.row : [])),
  );
  const flag = (name: string, numbers: unknown[] = []) => (numbers.length > 0 ? [name, numbers.join()] : []);
  const last = await table.run([...flag('--mark-done', saved), ...flag('--redo', unsaved)]);
  assert.equal(last.code, 0, last.stderr);
  const { lost, twice, right } = await office.audit(rows, table.results());
  return [
    exactly('Kills', killed, KILLS),
    exactly('With kills: rows lost', lost, 0),
    exactly('With kills: rows done twice', twice, 0),
    noted(
      'With kills: rows that waited for the person',
      `${unknown.length}, of which ${saved!.length} had been saved`,
    ),
    exactly('With kills: other rows with every output right', right, count - saved!.length),
    exactly('With kills: cards before those were settled', cards, 1),
    exactly('With kills: model requests', office.modelRequests() - before, 0),
  ];
}

/** With a shorter routine, which looks each claim's page up, so that so many rows do not take an hour. */
async function memory(office: Office): Promise<Row[]> {
  const trips = claims(MANY_ROWS, 5000).map(({ trip }) => trip);
  const sizes: number[] = [];
  const results = await office.lookUp(trips, ({ type }, pid) => {
    if (type !== 'row') return;
    sizes.push(Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024);
    if (sizes.length % 100 === 0) console.error(`${sizes.length} rows: ${sizes.at(-1)!.toFixed(0)} MB`);
  });
  const right = trips.filter((trip, index) => results[index]?.page === `claims:${trip}`).length;
  const around = (end: number) => `${median(sizes.slice(end - 50, end))?.toFixed(0)} MB`;
  return [
    exactly('Of 1,000 rows, those with the right output', right, MANY_ROWS),
    noted('Resident memory of the command at 1,000 rows', around(MANY_ROWS), `${around(100)} at 100 rows`),
  ];
}

const PARTS = { whole, kills, memory };
const asked = (positionals.length > 0 ? positionals : ['whole', 'kills']) as (keyof typeof PARTS)[];
assert(
  asked.every((name) => name in PARTS),
  `Choose from: ${Object.keys(PARTS).join(', ')}.`,
);

const office = await openOffice(values.relay);
try {
  const recording = await office.record();
  console.error(outline(recording.routine));
  console.log(`${values.relay ? 'Recorded through the relay' : 'With a scripted recording'}\n`);
  console.log('| Measure | Deskhand | Against | Target | Met |\n|---|---|---|---|---|');
  for (const name of asked) {
    for (const { measure, ours, against, target, met } of await PARTS[name](office, recording)) {
      console.log(`| ${measure} | ${ours} | ${against} | ${target} | ${met ? 'yes' : '**no**'} |`);
      if (!met) process.exitCode = 1;
    }
  }
} finally {
  await office.stop();
}
