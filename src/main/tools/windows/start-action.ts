import { posix } from 'node:path';
import { Failure } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/text.ts';
import { noProgram } from '../../programs/faults.ts';
import type { Program, Programs } from '../../programs/programs.ts';
import { runScript } from '../../programs/run-script.ts';
import type { OpenWindow } from '../../screen/accessibility/queries.ts';
import { quote } from '../../util/quote.ts';
import { sleep } from '../../util/waiting.ts';
import { quoted } from '../computer/wording.ts';
import { enclosureFor } from '../shell/enclosure.ts';
import type { Action, ActionResult, RunContext, ToolContext } from '../tool.ts';
import { findInstalled, type MenuProgram } from './installed.ts';
import type { Reading, Sight } from './sight.ts';

const POLL_MS = 100;
const OPEN_SECONDS = 60;
/** A command that ends well may have handed its work to a program that is running, or has yet to open. */
const HAND_OVER_MS = 8000;
const TINY_PIXELS = 60;
const LONGEST_OUTPUT = 20_000;

type Argv = [string, ...string[]];

export interface Starter {
  context: ToolContext;
  programs: Programs;
  sight: Sight;
}

/** On a private desktop, these names start the browsers with their profiles. */
export function usualName(program: string, { desktop }: ToolContext): string {
  if (desktop.spec.type !== 'private') return program;
  const name = posix.basename(program);
  if (/^firefox(-esr)?$/.test(name)) return 'firefox';
  return /^(chromium(-browser)?|google-chrome(-stable)?)$/.test(name) ? 'chromium' : program;
}

/** The command line that means the same, for the judge and the person. */
function commandLine(argv: Argv): string {
  const isPlain = (word: string, index: number): boolean =>
    /^[\p{L}\p{N}_@%+:,./=-]+$/u.test(word) && (index > 0 || !word.includes('='));
  return argv.map((word, index) => (isPlain(word, index) ? word : quote(word))).join(' ');
}

/** Whether it does no more than choosing that program from a menu, or opening files with it, would. */
function isOffered([name, ...args]: Argv, menu: MenuProgram[], context: ToolContext): boolean {
  return menu.some(({ command: [program, ...options], opensFiles }) => {
    const rest = args.filter((arg) => !options.includes(arg));
    return usualName(program, context) === name && rest.every((arg) => opensFiles && !/^[-+]/.test(arg));
  });
}

const SAME_FILE =
  'given=$(command -v -- "$1"); shift; for name do [ "$(command -v -- "$name")" -ef "$given" ] && exec echo "$name"; done';

/** The name by which the menu knows that very program: `gimp-2.10` for `gimp`. */
async function menuName(
  name: string,
  menu: MenuProgram[],
  programs: Programs,
  signal: AbortSignal,
): Promise<string> {
  const names = menu.map(({ command }) => command[0]);
  const { stdout } = await runScript(programs, SAME_FILE, [name, ...names], { signal });
  return names.find((each) => each === stdout.toString().trim()) ?? name;
}

/** Goes on reading, since a program whose output is not read comes to a halt. */
function outputOf({ stdin, stdout, stderr }: Program): () => string {
  let text = '';
  stdin.on('error', () => {}).end();
  for (const stream of [stdout, stderr]) {
    stream.setEncoding('utf8').on('data', (chunk: string) => {
      if (text.length < LONGEST_OUTPUT) text += chunk;
    });
  }
  return () => text;
}

async function start(
  { context, programs, sight }: Starter,
  argv: Argv,
  run: RunContext,
): Promise<ActionResult> {
  const { signal, redact } = run;
  const before = new Map((await sight.windows(signal)).map((window) => [window.id, window]));
  const { prefix, firstEnv, env } = await enclosureFor(context.desktop, commandLine(argv), run);
  const program = await programs.spawn([...prefix, ...argv], { env: { ...firstEnv, ...env } });
  const output = outputOf(program);
  let ended: { status: number; at: number } | undefined;
  void program.exited.then((status) => {
    ended = { status, at: performance.now() };
  });

  const isNew = ({ id }: OpenWindow): boolean => !before.has(id);
  const isReused = ({ id, title, focused }: OpenWindow): boolean =>
    ended !== undefined && focused && (title !== before.get(id)?.title || !before.get(id)?.focused);
  const pick = (all: OpenWindow[]): OpenWindow | undefined =>
    all.find((each) => isNew(each) && !each.hidden) ?? all.find(isReused);
  /** LibreOffice opens a few pixels in size after a headless run with the same profile. */
  const enlarged = async (reading: Reading): Promise<Reading | undefined> => {
    const { id, bounds } = reading.window;
    if (Math.max(bounds.width, bounds.height) > TINY_PIXELS) return reading;
    await context.desktop.targets.windows.ask(id, 'maximize').catch(() => {});
    return sight.readSettled(pick, signal);
  };
  const failure = (cause: string, fix: string): Failure => {
    const said = shorten(redact(output()), 600);
    return new Failure(`${argv[0]} ${cause}.${said && ` It said: ${said}`}`, fix);
  };

  try {
    for (const end = performance.now() + OPEN_SECONDS * 1000; ; await sleep(POLL_MS, signal)) {
      const reading = await sight.readSettled(pick, signal);
      if (reading) return await sight.report('', await enlarged(reading), signal);
      if (ended?.status)
        throw failure(`ended with status ${ended.status}, and opened no window`, 'Check its arguments.');
      if (ended && performance.now() - ended.at > HAND_OVER_MS) {
        const news = `${argv[0]} ended, and no window opened or changed. What you asked for may be open already.`;
        return await sight.report(news, undefined, signal);
      }
      if (performance.now() > end)
        throw failure(
          `opened no window in ${OPEN_SECONDS} seconds, and was ended`,
          'Use the shell for a program that has none.',
        );
    }
  } catch (error) {
    // One that has a window may hold work by now, as when the person has taken over.
    const all = await context.desktop.targets.windows.list().catch(() => []);
    if (!all.some(isNew)) program.kill();
    throw error;
  }
}

export function startAction(starter: Starter, program: string, args: string[]): Action {
  const { context, programs } = starter;
  const { reach } = context.desktop;
  const inHome = (word: string): string => word.replace(/^~(?=\/|$)/, () => reach.home);
  const argv: Argv = [usualName(inHome(program), context), ...args.map(inHome)];
  const title = `Start ${shorten(commandLine(argv), 60)}`;
  return {
    title,
    async describe(signal) {
      if (
        (await runScript(programs, 'cd "$1" && command -v -- "$2"', [reach.workFolder, argv[0]], { signal }))
          .status !== 0
      )
        throw noProgram(argv[0]);
      const menu = (await findInstalled(programs, signal)).programs;
      const menuOnly = context.options.toolsOff.includes('shell');
      if (menuOnly && !isOffered(argv, menu, context))
        argv[0] = await menuName(argv[0], menu, programs, signal);
      const command = commandLine(argv);
      const offered = isOffered(argv, menu, context);
      if (!offered && menuOnly) {
        throw new Failure(
          `The shell is turned off for this task, so ${quoted(command, 80)} cannot be run.`,
          'Start one of the installed programs by its listed name, with no arguments but files.',
        );
      }
      const inMenu = offered && reach.sandboxed;
      return {
        kind: 'shell',
        title,
        summary: `Start the program ${quoted(command, 200)} in ${reach.workFolder}`,
        text: command,
        effect: {
          type: 'command',
          shell: 'bash',
          command,
          cwd: reach.workFolder,
          desktop: true,
          ...(inMenu && { inMenu }),
        },
      };
    },
    run: (run) => start(starter, argv, run),
  };
}
