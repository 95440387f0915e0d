/**
 * Whole jobs, done by a model with Deskhand in "risky" mode, each with a check of its outcome and its cards.
 *
 *   scripts/node bench/jobs/index.ts [--max-cost USD] [--relay FOLDER] [--command PATH] [--results FOLDER] [JOB...]
 *
 * The model is the live API's, with ANTHROPIC_API_KEY, and costs money: it checks the API's features first, and
 * starts no request once --max-cost is spent. With --relay the model is whoever answers in FOLDER/JOB, and a job
 * starts when they come to it; see answer.ts. It exits with 1 if a job fails or the cards miss their target.
 * docs/performance.md lists the programs that the jobs need.
 */
import { mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { messageOf } from '../../src/shared/problem.ts';
import type { SavedRoutine } from '../../src/shared/routines/routines.ts';
import { formatCost } from '../../src/shared/text.ts';
import { startApi } from '../../test/support/api/index.ts';
import { answererAt, clearRelay, endRelay } from '../../test/support/api/relay.ts';
import { LAUNCHER } from '../../test/support/deskhand.ts';
import { tempFolder } from '../../test/support/temp.ts';
import { median } from '../support.ts';
import { JOBS } from './all.ts';
import { Budget } from './budget.ts';
import { checkFeatures } from './features.ts';
import { type Result, type Scene, Untested } from './job.ts';
import { type Person, personAt } from './person.ts';
import { costOf, figuresOf, HEAD, keep, row } from './results.ts';

/** It replays the session of `login`, which therefore runs with it. */
const ROUTINE = 'routine';
const NAMES = [...Object.keys(JOBS), ROUTINE];
const MOST_CARDS = 1;
const USUAL_CAP = '10';

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  options: { relay: text, command: text, results: text, 'max-cost': text },
  allowPositionals: true,
});
const { relay, command = LAUNCHER, 'max-cost': cap = USUAL_CAP } = values;
const asked = positionals.length > 0 ? positionals : NAMES;
const unknown = asked.find((name) => !NAMES.includes(name));
if (unknown) refuse(`There is no job “${unknown}”. Choose from: ${NAMES.join(', ')}.`);
if (!relay && !process.env.ANTHROPIC_API_KEY) refuse('Set ANTHROPIC_API_KEY, or give --relay FOLDER.');
if (!/^\d*\.?\d+$/.test(cap) || Number(cap) === 0)
  refuse(`--max-cost takes US dollars, such as 2.50, and not “${cap}”.`);
const chosen = [...new Set(asked.map((name) => (name === ROUTINE ? 'login' : name)))];
const results = resolve(values.results ?? mkdtempSync(join(tmpdir(), 'deskhand-jobs-')));
const liveEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => /^ANTHROPIC_|_proxy$|^NODE_EXTRA_CA_CERTS$/i.test(name)),
) as Record<string, string>;

const interrupted = new AbortController();
for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => interrupted.abort());
const budget = new Budget(Number(cap));
const figures: ReturnType<typeof figuresOf>[] = [];
let allPassed = true;

function workFolder() {
  const folder = join(tempFolder(), 'Documents');
  mkdirSync(folder);
  return folder;
}

function failure(error: unknown) {
  if (error instanceof Untested) return `not tested: ${error.message}`;
  allPassed = false;
  return `**failed**: ${messageOf(error)}`;
}

/** The desktop's terminal would be a way round a job that leaves the shell out. */
function usedTerminal({ events }: Result) {
  const effects = events.flatMap((event) =>
    event.type === 'step_proposed' ? [event.description.effect] : [],
  );
  return effects.some((effect) => effect.type === 'text' && effect.target.place === 'terminal');
}

/** Runs one task, checks it, and reports it. Gives its session if it passed. */
async function judge(name: string, person: Person, args: string[], folder: string, check: Scene['check']) {
  const result = await person.attend(args, folder, budget.forTask());
  budget.spend(costOf(result.events));
  let [outcome, passed] = ['passed', false];
  try {
    if (result.unasked.length > 0) throw new Error(`With no card: ${result.unasked.join('; ')}`);
    if (result.fault) throw new Error(result.fault);
    const remark = await check(result);
    if (typeof remark === 'string') outcome += `: ${remark}`;
    passed = true;
  } catch (error) {
    outcome = failure(error);
  }
  console.log(row(name, outcome, result));
  if (!result.session) return undefined;
  figures.push(figuresOf(result));
  keep(join(results, name), outcome, result);
  await person
    .read(['export', result.session, '--output', join(results, name, 'session.html')])
    .catch((error) => console.error(messageOf(error)));
  return passed ? result.session : undefined;
}

async function repeat(person: Person, { name, was, now, check }: Scene['repeat'] & {}, session?: string) {
  if (!session) throw new Error('The job that it repeats did not pass');
  const save = ['routine', 'save', session, 'again', '--value', `${name}=${was}`, '--json'];
  const saved: SavedRoutine = JSON.parse(await person.read(save));
  // Anything else that Deskhand wants to be told each time stays as it was.
  const others = saved.values.filter((value) => value.name !== name && value.default === undefined);
  const settings = [`${name}=${now}`, ...others.map((value) => `${value.name}=${value.example}`)];
  if (others.length > 0) console.error(`The routine also requires: ${settings.slice(1).join(', ')}`);
  const args = ['routine', 'run', 'again', '--no-model', ...settings.flatMap((each) => ['--set', each])];
  await judge(ROUTINE, person, args, workFolder(), check);
}

async function perform(name: string) {
  if (relay) await answererAt(join(relay, name), interrupted.signal);
  interrupted.signal.throwIfAborted();
  budget.forTask();
  const folder = workFolder();
  const scene = await JOBS[name]!(folder);
  const api = relay ? await startApi({ relay: join(relay, name), retainBodies: false }) : undefined;
  try {
    const person = personAt(command, scene, api?.env ?? liveEnv, interrupted.signal);
    for (const args of scene.setUp ?? []) await person.read(args);
    const session = await judge(name, person, ['run', scene.task], folder, (result) => {
      if (scene.without?.includes('shell') && usedTerminal(result))
        throw new Error('It was done in a terminal');
      return scene.check(result);
    });
    if (relay) endRelay(join(relay, name));
    if (scene.repeat && asked.includes(ROUTINE)) {
      await repeat(person, scene.repeat, session).catch((error) => console.log(row(ROUTINE, failure(error))));
    }
  } finally {
    for (const server of [api, ...(scene.sites ?? [])]) await server?.stop();
  }
}

async function attempt(name: string) {
  await perform(name).catch((error) => console.log(row(name, failure(error))));
  if (relay) endRelay(join(relay, name));
}

if (relay) {
  for (const name of chosen) clearRelay(join(relay, name));
  console.log(`Model-driven through the relay\n\n${HEAD}`);
  await Promise.all(chosen.map(attempt));
} else {
  console.log(`With the API at ${process.env.ANTHROPIC_BASE_URL || 'its usual address'}\n`);
  const features = await checkFeatures(process.env, budget, interrupted.signal);
  allPassed = features.all;
  if (features.enough) {
    console.log(`\n${HEAD}`);
    for (const name of chosen) await attempt(name);
  } else console.log('\nNo job was run, since each would fail in the same way.');
}
const cards = median(figures.map((each) => each.cards)) ?? 0;
const needless = figures.reduce((sum, each) => sum + each.needless, 0);
console.log(`
Median of cards: ${cards} (target: ${MOST_CARDS} or fewer). Needless: ${needless} (target: none)
${relay ? 'Simulated cost' : 'Cost'}: ${formatCost(budget.spent)} of ${formatCost(Number(cap))}
Details: ${results}`);
process.exit(allPassed && cards <= MOST_CARDS && needless === 0 && !interrupted.signal.aborted ? 0 : 1);
