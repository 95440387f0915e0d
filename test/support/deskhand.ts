import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { quote } from '../../src/main/util/quote.ts';
import { until } from './display.ts';
import { tempFolder } from './temp.ts';

const ROOT = join(import.meta.dirname, '..', '..');

/** DESKHAND_TEST_APP names a built copy to test in place of this checkout's. */
export const LAUNCHER = join(process.env.DESKHAND_TEST_APP ?? ROOT, 'bin/deskhand');

export interface CommandOptions {
  env?: Record<string, string | undefined>;
  /** Standard input stays open for `send`. By default it is closed. */
  stdin?: boolean;
  /** Runs it on a pseudo-terminal, whose output all arrives as `stdout`. */
  terminal?: boolean;
}

export type Deskhand = ReturnType<typeof deskhandWith>;

/** Gives a function that starts the built `deskhand`'s commands on one data folder, with nothing else in their environment. */
export function deskhandWith(shared: Record<string, string> = {}) {
  const base = {
    PATH: process.env.PATH,
    HOME: tempFolder(),
    DESKHAND_HOME: tempFolder(),
    DESKHAND_DISPLAYS: '',
    ...shared,
  };

  function start(args: string[], { env = {}, stdin = false, terminal = false }: CommandOptions = {}) {
    const line = [LAUNCHER, ...args].map(quote).join(' ');
    const child = spawn(terminal ? 'script' : LAUNCHER, terminal ? ['-qec', line, '/dev/null'] : args, {
      env: { ...base, ...env },
      cwd: base.HOME,
    });
    const output = { stdout: '', stderr: '' };
    const events: any[] = [];
    child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
    child.stdin.on('error', () => {});
    if (args.includes('--json'))
      createInterface(child.stdout).on('line', (line) => events.push(JSON.parse(line)));
    if (!stdin) child.stdin.end();
    const ofType = (type: string) => events.filter((event) => event.type === type);
    let closed = false;
    const finished = once(child, 'close').then(([code]) => {
      closed = true;
      return { code, ...output, events, ofType, session: events[0]?.session as string, ended: events.at(-1) };
    });
    /** Waits for the nth event of a type, counting from 0. */
    const event = (type: string, index = 0) =>
      until(() => {
        if (closed && !ofType(type)[index])
          throw new Error(`It ended with no ${type}:\n${output.stdout}${output.stderr}`);
        return ofType(type)[index];
      }, type);
    const send = (line: object | string) =>
      child.stdin.write(`${typeof line === 'string' ? line : JSON.stringify(line)}\n`);
    return { child, output, events, ofType, event, send, finished };
  }

  const run = (args: string[], options?: CommandOptions) => start(args, options).finished;
  return { start, run, env: base, home: base.DESKHAND_HOME };
}
