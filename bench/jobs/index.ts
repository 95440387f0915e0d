/**
 * Whole jobs, done by a model with Deskhand in "risky" mode, each with a check of its outcome.
 *
 *   scripts/node bench/jobs/index.ts [--relay FOLDER] [--command PATH] [--results FOLDER] [JOB...]
 *
 * The model is the live API's, with ANTHROPIC_API_KEY, and costs money. With --relay it is whoever answers in
 * FOLDER/JOB; see answer.ts. It exits with 1 if a job fails or the median of prompts is above the target.
 * The jobs need firefox-esr, chromium, pcmanfm, libreoffice-calc and -writer, libreoffice-gtk3, poppler-utils, python3, curl,
 * and fonts for Arabic and Chinese.
 */
import { mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { messageOf } from '../../src/shared/problem.ts';
import type { SavedRoutine } from '../../src/shared/routines/routines.ts';
import { startApi } from '../../test/support/api/index.ts';
import { clearRelay, endRelay } from '../../test/support/api/relay.ts';
import { LAUNCHER } from '../../test/support/deskhand.ts';
import { tempFolder } from '../../test/support/temp.ts';
import { median } from '../support.ts';
import { calc } from './calc.ts';
import { calculator } from './calculator.ts';
import { files } from './files.ts';
import { form } from './form.ts';
import { type Job, type Result, type Scene, Untested } from './job.ts';
import { login } from './login.ts';
import { notice } from './notice.ts';
import { type Person, personAt } from './person.ts';
import { recipe } from './recipe.ts';
import { HEAD, keep, row } from './results.ts';
import { script } from './script.ts';
import { second } from './second.ts';

const JOBS: Record<string, Job> = { notice, form, calc, files, login, script, recipe, second, calculator };
/** It replays the session of `login`, which therefore runs with it. */
const ROUTINE = 'routine';
const NAMES = [...Object.keys(JOBS), ROUTINE];
const MOST_PROMPTS = 2;

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  options: { relay: text, command: text, results: text },
  allowPositionals: true,
});
const { relay, command = LAUNCHER } = values;
const asked = positionals.length > 0 ? positionals : NAMES;
const unknown = asked.find((name) => !NAMES.includes(name));
if (unknown) refuse(`There is no job “${unknown}”. Choose from: ${NAMES.join(', ')}.`);
if (!relay && !process.env.ANTHROPIC_API_KEY) refuse('Set ANTHROPIC_API_KEY, or give --relay FOLDER.');
const chosen = new Set(asked.map((name) => (name === ROUTINE ? 'login' : name)));
const results = resolve(values.results ?? mkdtempSync(join(tmpdir(), 'deskhand-jobs-')));
const liveEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => /^ANTHROPIC_|_proxy$|^NODE_EXTRA_CA_CERTS$/i.test(name)),
) as Record<string, string>;

const interrupted = new AbortController();
for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => interrupted.abort());
const promptCounts: number[] = [];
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
  const result = await person.attend(args, folder);
  let outcome = 'passed';
  try {
    if (result.fault) throw new Error(result.fault);
    await check(result);
  } catch (error) {
    outcome = failure(error);
  }
  console.log(row(name, outcome, result));
  if (!result.session) return undefined;
  promptCounts.push(result.prompts.length);
  keep(join(results, name), outcome, result);
  await person
    .read(['export', result.session, '--output', join(results, name, 'session.html')])
    .catch((error) => console.error(messageOf(error)));
  return outcome === 'passed' ? result.session : undefined;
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
  const folder = workFolder();
  const scene = await JOBS[name]!(folder);
  const api = relay ? await startApi({ relay: join(relay, name), retainBodies: false }) : undefined;
  try {
    const person = personAt(command, scene, api?.env ?? liveEnv, interrupted.signal);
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

if (relay) for (const name of chosen) clearRelay(join(relay, name));
console.log(`${relay ? 'Model-driven through the relay' : 'With the live API'}\n\n${HEAD}`);
for (const name of chosen) {
  if (!interrupted.signal.aborted)
    await perform(name).catch((error) => console.log(row(name, failure(error))));
  if (relay) endRelay(join(relay, name));
}
const prompts = median(promptCounts) ?? 0;
console.log(
  `\nMedian of approval prompts: ${prompts} (target: ${MOST_PROMPTS} or fewer)\nDetails: ${results}`,
);
process.exit(allPassed && prompts <= MOST_PROMPTS && !interrupted.signal.aborted ? 0 : 1);
