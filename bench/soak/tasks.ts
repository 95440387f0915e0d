/** The soak's tasks: what the model does in each, what goes wrong, and what each must leave behind. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import {
  type ApiRequest,
  broken,
  calls,
  computer,
  fail,
  type Reply,
  say,
  type Turn,
  tool,
} from '../../test/support/api/index.ts';

const SEED = 2027;

/** A broken stream carries the very calls that its retry will, and only the retry's may run. */
const FAULTS: ((reply: Reply) => Reply)[] = [
  () => fail(429, { headers: { 'retry-after': 1 } }),
  () => fail(500),
  () => fail(529),
  (reply) => broken('error', reply),
  (reply) => broken('reset', reply, { at: 'middle' }),
  (reply) => broken('end', reply),
];

/** Each kills, by its id, something that the task itself started: its window, its shell, or its command. */
const KILLS = [
  (name: string) => `kill -9 $(cat ${name}.pid) && rm ${name}.pid`,
  () => 'kill -9 $$',
  () => `sh -c '(sleep 0.1; kill -9 $$) & exec sleep 60'`,
];

export interface Plan {
  name: string;
  fault?: { kind: number; turn: number };
  kill?: number;
  /** Its typing waits for an approval. */
  asks: boolean;
}

export function plans(count: number): Plan[] {
  const dice = fc.sample(fc.noBias(fc.tuple(fc.nat(35), fc.nat(2), fc.nat(14), fc.nat(9))), {
    seed: SEED,
    numRuns: count,
  });
  return dice.map(([kind, turn, kill, asks], index) => ({
    name: `job${`${index}`.padStart(4, '0')}`,
    fault: kind < FAULTS.length ? { kind, turn } : undefined,
    kill: kill < KILLS.length ? kill : undefined,
    asks: asks === 0,
  }));
}

const bash = (command: string) => tool('bash', { command });

/** The task opens a window that logs its input, clicks and types there, edits a file, and closes the window. */
export function turnsOf({ name, fault, kill }: Plan, more: ReturnType<typeof tool>[]): Turn[] {
  const open = `echo shell >> ${name}.txt
xev -name ${name} -geometry 600x400+40+40 -event keyboard -event button >> ${name}.log 2>&1 & echo $! > ${name}.pid
until xdotool search --onlyvisible --name ${name} > /dev/null 2>&1; do sleep 0.02; done; pwd`;
  const logged = `for try in {1..500}; do grep -q Return ${name}.log && break; sleep 0.02; done`;
  const close = `if [ -f ${name}.pid ]; then kill $(cat ${name}.pid); fi; echo last >> ${name}.txt`;
  let folder: string | undefined;

  const replies: ((request: ApiRequest) => Reply)[] = [
    () =>
      calls(
        bash(open),
        computer('left_click', { coordinate: [300, 250] }),
        computer('type', { text: `${name}\n` }),
        bash(logged),
        ...(kill === undefined ? [] : [bash(KILLS[kill]!(name))]),
      ),
    ({ results }) => {
      folder ??= /^\/.*/m.exec(results[0]?.text ?? '')?.[0];
      const insert = {
        command: 'insert',
        path: `${folder}/${name}.txt`,
        insert_line: 1,
        insert_text: 'editor\n',
      };
      return calls(tool('str_replace_based_edit_tool', insert), bash(close), ...more);
    },
    () => say(`Finished ${name}.`),
  ];
  return replies.flatMap((reply, turn) =>
    fault?.turn === turn ? [(request: ApiRequest) => FAULTS[fault.kind]!(reply(request)), reply] : [reply],
  );
}

/** Says what is wrong, unless each of the task's actions took effect exactly once. */
export function wrongEffects(name: string, folder: string): string | undefined {
  const read = (ending: string) => {
    const path = join(folder, `${name}.${ending}`);
    return existsSync(path) ? readFileSync(path, 'latin1') : '';
  };
  const input = read('log').split(/\n(?=\w+ event)/);
  const pressed = (type: string) => input.filter((event) => event.startsWith(type));
  const found = JSON.stringify({
    lines: read('txt'),
    clicks: pressed('ButtonPress').length,
    keys: pressed('KeyPress')
      .map((event) => /keysym \w+, (\w+)/.exec(event)?.[1])
      .join(''),
  });
  const wanted = JSON.stringify({ lines: 'shell\neditor\nlast\n', clicks: 1, keys: `${name}Return` });
  return found === wanted ? undefined : `${name} left ${found}`;
}
