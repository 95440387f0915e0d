import { spawn } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import {
  Connector,
  type GivenConnector,
  type ShownConnector,
  type ToolPolicy,
} from '../../shared/connectors.ts';
import { Failure, problemText } from '../../shared/problem.ts';
import { indent, shorten, showInvisible } from '../../shared/text.ts';
import { connectorState, serverLines, TOOL_POLICY_LABELS } from '../../shared/wording/connectors.ts';
import type { Connectors } from '../connectors/connectors.ts';
import { existsSync } from '../util/disk.ts';
import { childEnvironment } from '../util/environment.ts';
import { asUsage, EXIT, type JsonFlag, UsageError } from './command.ts';
import { checked, numeric } from './flags.ts';
import { saysYes } from './library.ts';
import { print, printJson } from './output.ts';
import { withCore } from './run.ts';

interface AddFlags {
  yes?: boolean;
  timeout?: string;
  env?: string[];
  header?: string[];
  cwd?: string;
}

const withConnectors = <T>(work: (connectors: Connectors) => Promise<T>): Promise<T> =>
  withCore(async (core) => work(await core.connectors()));

function withOne<T>(given: string, work: (connectors: Connectors, name: string) => Promise<T>): Promise<T> {
  return withConnectors(async (connectors) =>
    work(connectors, (await connectors.get(given).catch(asUsage)).name),
  );
}

function printState(shown: ShownConnector): void {
  const { name, about, problem, signedIn, state } = shown;
  print(
    [name, connectorState(shown), signedIn && 'signed in', state === 'ready' && about]
      .filter(Boolean)
      .join(' · '),
  );
  if (problem) print(indent(problemText(problem)));
}

function printWhole(shown: ShownConnector): void {
  printState(shown);
  print(indent(serverLines(shown.server).join('\n'), '    | '));
  for (const { name, policy, readOnly, changed, description } of shown.tools) {
    const marks = `${readOnly ? ' (marked read-only)' : ''}${changed ? ' (changed since you allowed it)' : ''}`;
    const words = `${shorten(name, 128)}${marks}${description ? `: ${shorten(description, 70)}` : ''}`;
    print(`  ${TOOL_POLICY_LABELS[policy].padEnd(12)}${showInvisible(words)}`);
  }
}

function reviewAndAdd(given: GivenConnector, { yes, timeout }: AddFlags): Promise<number> {
  const seconds = numeric(Connector.shape.timeoutSeconds.unwrap());
  const timeoutSeconds = checked('timeout', timeout, seconds, 'a number of seconds from above 0 to 3600');
  return withConnectors(async (connectors) => {
    const reviews = await connectors.review({ ...given, timeoutSeconds }).catch(asUsage);
    for (const { name, server, notes } of reviews)
      print(`${name}\n${indent(serverLines(server).join('\n'), '    | ')}\n${indent(notes.join('\n'))}`);
    if (!yes && !(await saysYes(`Add and start ${reviews.length > 1 ? 'them' : 'it'}?`)))
      throw new Failure('Nothing was added or started.', 'Answer “y”, or add --yes.');
    const states: ShownConnector[] = [];
    for (const name of await connectors.add({ ...given, timeoutSeconds }))
      states.push(await connectors.check(name));
    states.forEach(printState);
    const ready = states.find(({ state }) => state === 'ready');
    if (ready) print(`Use it with “deskhand run --connector ${ready.name} TASK”.`);
    return states.some(({ state }) => state === 'failed') ? EXIT.failed : EXIT.done;
  });
}

export function add(name: string, words: string[], flags: AddFlags): Promise<number> {
  const { env = [], header = [] } = flags;
  const isAddress = /^\w+:\/\//.test(words[0] ?? '');
  if ((isAddress ? env : header).length > 0)
    throw new UsageError(isAddress ? '--env is only for a command.' : '--header is only for an address.');
  // Otherwise a flag of the command's, such as --yes, could have been taken for Deskhand's.
  if (!isAddress && words.length > 1 && !process.argv.includes('--'))
    throw new UsageError(
      'The command must come last, after “--”.',
      `Write “deskhand connector add ${name} -- COMMAND”.`,
    );
  // A relative path must mean the same wherever a task is started.
  const isRelative = words.some(
    (word) => /^\.\.?(\/|$)/.test(word) || (!word.startsWith('/') && existsSync(word)),
  );
  const cwd = flags.cwd === undefined ? (isRelative ? process.cwd() : undefined) : resolve(flags.cwd);
  const [only = '', ...more] = words;
  const command = more.length === 0 && !existsSync(only) ? { text: only } : { words };
  return reviewAndAdd({ name, ...command, pairs: [...env, ...header], cwd }, flags);
}

export async function importFile(path: string, name: string | undefined, flags: AddFlags): Promise<number> {
  const bytes = await (path === '-' ? buffer(process.stdin) : readFile(path)).catch(() => {
    throw new UsageError(`The file “${path}” cannot be read.`, 'Check the path.');
  });
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  const text = new TextDecoder(encoding).decode(bytes);
  if (!text.includes('{'))
    throw new UsageError(`“${path}” holds no JSON.`, 'Give a file with “mcpServers” in it.');
  return reviewAndAdd({ name, text }, flags);
}

export async function list({ json }: JsonFlag): Promise<void> {
  const all = await withConnectors((connectors) => connectors.list());
  all.forEach(json ? printJson : printState);
  if (!json && all.length === 0)
    print('There is no connector. Add one with “deskhand connector add NAME -- COMMAND”.');
}

export const show = (given: string, flags: JsonFlag): Promise<void> =>
  withOne(given, async (connectors, name) =>
    (flags.json ? printJson : printWhole)(await connectors.show(name)),
  );

export const check = (given: string, flags: JsonFlag): Promise<number> =>
  withOne(given, async (connectors, name) => {
    const shown = await connectors.check(name);
    (flags.json ? printJson : printWhole)(shown);
    return shown.state === 'ready' ? EXIT.done : EXIT.failed;
  });

export const setPolicy =
  (policy: ToolPolicy) =>
  (given: string, named: string[], { readOnly }: { readOnly?: boolean }): Promise<void> =>
    withOne(given, async (connectors, name) => {
      const { tools } = await connectors.show(name);
      const marked = tools.filter((tool) => readOnly && tool.readOnly && tool.policy === 'default');
      const chosen = [...new Set([...named, ...marked.map((tool) => tool.name)])];
      if (chosen.length === 0 && !readOnly)
        throw new UsageError('No tool is named.', `See “deskhand connector show ${name}”.`);
      await connectors
        .setPolicy(
          name,
          chosen.map((tool) => ({ name: tool })),
          policy,
        )
        .catch(asUsage);
      print(`${TOOL_POLICY_LABELS[policy]}: ${showInvisible(chosen.join(', ')) || 'no further tool'}`);
    });

function openPage(url: string): void {
  print(`Sign in at this address, in a browser on this computer:\n${url}`);
  if (!process.stdout.isTTY) return;
  spawn('xdg-open', [url], { env: childEnvironment(), stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

export const login = (given: string): Promise<number> =>
  withOne(given, async (connectors, name) => {
    const shown = await connectors.signIn(name, { open: openPage });
    printState(shown);
    return shown.state === 'ready' ? EXIT.done : EXIT.failed;
  });

export const logout = (given: string): Promise<void> =>
  withOne(given, async (connectors, name) => {
    await connectors.signOut(name);
    print(`Deskhand no longer has a sign-in for “${name}”.`);
  });

export const remove = (given: string): Promise<void> =>
  withOne(given, async (connectors, name) => {
    await connectors.remove(name);
    print(`Removed “${name}”.`);
  });
