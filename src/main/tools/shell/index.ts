import { z } from 'zod';
import type { Description } from '../../../shared/actions/actions.ts';
import { Failure, parseOrFail } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/text.ts';
import type { Desktop } from '../../desktop/desktop.ts';
import type { Files } from '../../files/files.ts';
import { noFolder } from '../../programs/faults.ts';
import type { Programs } from '../../programs/programs.ts';
import { runScript } from '../../programs/run-script.ts';
import { ENCODED_MARK, hiddenIn, masked } from '../../secrets/masking.ts';
import type { SecretSet } from '../../secrets/secret-set.ts';
import { withoutNulls } from '../input.ts';
import { type Action, defineTool, type RunContext, type Tool, type ToolProvider } from '../tool.ts';
import { enclosureFor } from './enclosure.ts';
import { throughPowerShell } from './powershell.ts';
import { shellResult } from './result.ts';
import { bindSecrets } from './secrets.ts';
import type { Command, Outcome, Shell } from './shell.ts';
import { Shells } from './shells.ts';

const BASH_SECONDS = 120;
const MAX_COMMAND_LENGTH = 500_000;
const TITLE_LENGTH = 60;

const CommandText = z
  .string()
  .refine((text) => text.trim() !== '', 'it is empty')
  .refine((text) => !text.includes('\0'), 'it has a NUL character')
  .refine(
    (text) => text.search(ENCODED_MARK) < 0,
    '{{encoded:NAME}} only masks an encoded secret. Copy that with cp or sed, or encode {{secret:NAME}} in the command',
  )
  .refine((text) => text.length <= MAX_COMMAND_LENGTH, `it may have up to ${MAX_COMMAND_LENGTH} characters`);
const BashInput = z.object({ command: CommandText.nullish(), restart: z.boolean().nullish() });
const RunInput = z.object({
  command: CommandText,
  cwd: z.string().optional().describe('Default: the work folder'),
  timeout: z.number().min(10).max(600).default(60).describe('Seconds'),
  shell: z.enum(['bash', 'powershell']).default('bash'),
  desktop: z.boolean().optional().describe('Give it the screen and credential files. May need approval'),
});

export const shellTool: ToolProvider = {
  kind: 'shell',
  async open({ desktop, secrets }) {
    const { programs, files } = desktop;
    if (!programs || !files) return undefined;
    const hasPowerShell = await runScript(programs, 'command -v pwsh').then(
      ({ status }) => status === 0,
      () => false,
    );
    return openShell(programs, files, desktop, hasPowerShell, secrets);
  },
};

function describeCommand(
  shell: 'bash' | 'powershell',
  command: string,
  cwd: string,
  desktop?: boolean,
): Description {
  return {
    kind: 'shell',
    title: shorten(command, TITLE_LENGTH),
    summary: `Run the ${shell === 'bash' ? '' : 'PowerShell '}command “${shorten(command, 200)}” in ${cwd}`,
    place: cwd,
    text: command,
    effect: { type: 'command', shell, command, cwd, ...(desktop && { desktop }) },
  };
}

function openShell(
  programs: Programs,
  files: Files,
  desktop: Desktop,
  hasPowerShell: boolean,
  secrets: SecretSet,
): Tool {
  const { workFolder, home, confines } = desktop.reach;
  const redact = (text: string): string => masked(text, hiddenIn(text, secrets));
  const shells = new Shells(programs);
  let lasting = shells.open(workFolder);

  function restart(): void {
    shells.release(lasting);
    lasting = shells.open(workFolder);
  }

  async function isFolder(path: string, signal: AbortSignal): Promise<boolean> {
    return (await files.stat(path, signal))?.type === 'folder';
  }

  /** A running shell reports its own folder. A new one goes back there, unless it is gone. */
  async function nextFolder(fresh: boolean, signal: AbortSignal): Promise<string> {
    if (!fresh && lasting.session !== undefined) return lasting.cwd;
    const stays = !fresh && lasting.cwd !== workFolder && (await isFolder(lasting.cwd, signal));
    return files.resolve(stays ? lasting.cwd : workFolder, signal);
  }

  async function runIn(
    shell: Shell,
    command: Pick<Command, 'text' | 'variables' | 'seconds'>,
    context: RunContext,
  ): Promise<Outcome> {
    const enclosure = await enclosureFor(desktop, command.text, context);
    return shells.run(shell, { ...command, enclosure, clearance: context.clearance }, context);
  }

  function restartAction(): Action {
    const title = 'Restart the shell';
    return {
      title,
      describe: async () => ({ kind: 'shell', title, summary: title, effect: { type: 'none' } }),
      async run() {
        restart();
        return { content: [`The shell has been restarted in ${workFolder}.`] };
      },
    };
  }

  function bashAction(input: z.infer<typeof BashInput>): Action {
    const { command } = input;
    const fresh = input.restart === true;
    if (!command && fresh) return restartAction();
    if (!command) throw new Failure('The bash call has no command.', 'Give `command`, or `restart: true`.');
    return {
      title: shorten(command, TITLE_LENGTH),
      describe: async (signal) => describeCommand('bash', command, await nextFolder(fresh, signal)),
      withText: (text) => ({ ...input, command: text }),
      async run(context) {
        const bound = bindSecrets(command, context.reveal);
        const cwd = await nextFolder(fresh, context.signal);
        if (fresh) restart();
        lasting.startIn(cwd);
        const shell = (context.clearance?.shell ?? 'lasting') === 'lasting' ? lasting : shells.open(cwd);
        try {
          const outcome = await runIn(shell, { ...bound, seconds: BASH_SECONDS }, context);
          if (shell !== lasting) lasting.takeOver(shell);
          return await shellResult(outcome, { seconds: BASH_SECONDS, lasting: true }, { ...context, redact });
        } finally {
          if (shell !== lasting) shells.release(shell);
        }
      },
    };
  }

  function runAction(input: z.infer<typeof RunInput>): Action {
    const { command, shell, timeout: seconds } = input;
    if (shell === 'powershell' && !hasPowerShell) {
      throw new Failure('PowerShell (pwsh) is not installed on this desktop.', 'Use bash.');
    }
    const given = (input.cwd || '.').replace(/^~(?=\/|$)/, () => home);
    const path = given.startsWith('/') ? given : `${workFolder}/${given}`;
    let described: string | undefined;
    return {
      title: shorten(command, TITLE_LENGTH),
      async describe(signal) {
        described = await files.resolve(path, signal);
        if (!(await isFolder(described, signal))) throw noFolder(described);
        return describeCommand(shell, command, described, input.desktop);
      },
      async recheck(signal) {
        const now = await files.resolve(path, signal);
        return now === described ? null : `The folder ${given} now leads to ${now}.`;
      },
      withText: (text) => ({ ...input, command: text }),
      async run(context) {
        const bound = (shell === 'bash' ? bindSecrets : throughPowerShell)(command, context.reveal);
        const once = shells.open(described ?? path);
        try {
          const outcome = await runIn(once, { ...bound, seconds }, context);
          return await shellResult(outcome, { seconds, lasting: false }, { ...context, redact });
        } finally {
          shells.release(once);
        }
      },
    };
  }

  return {
    definitions: [
      { type: 'bash_20250124', name: 'bash' },
      defineTool(
        'run_shell',
        'Runs one command in a fresh shell, with its own folder and time limit.',
        RunInput.omit({ ...(!hasPowerShell && { shell: true }), ...(!confines && { desktop: true }) }),
      ),
    ],
    guidance:
      'Use the quickest tool that fits: a command beats clicking for files and data. ' +
      'Put anything intricate in a script file and run that, rather than a long one-liner. ' +
      `bash starts in the work folder, and has no terminal or stdin and a ${BASH_SECONDS} s limit. ` +
      `Use run_shell for a longer limit${hasPowerShell ? ' or for PowerShell' : ''}. ` +
      'Open graphical programs with start_program.' +
      (confines
        ? ' Scripts and other programs may find the screen and credential ' +
          'files such as .env closed to them: if they need those, use run_shell with desktop: true.'
        : ''),
    parse({ name, toolset, input }) {
      if (toolset !== undefined) return undefined;
      if (name === 'bash') return bashAction(parseOrFail(BashInput, input, 'The bash call'));
      if (name === 'run_shell')
        return runAction(parseOrFail(RunInput, withoutNulls(input), 'The run_shell call'));
      return undefined;
    },
    close: (stopped) => shells.close(stopped),
  };
}
