import type { Command, OptionValues } from '@commander-js/extra-typings';

const TOOLS = 'shell files browser memory skills';

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function withResumeFlags<Args extends unknown[]>(command: Command<Args>) {
  return command
    .option('--json', 'print one event a line, and read answers from standard input')
    .option('--model <ID>', 'the model to use')
    .option('--effort <LEVEL>', 'low, medium, high, xhigh or max')
    .option('--max-steps <N>', 'end after this many steps')
    .option('--max-cost <USD>', 'end at this cost')
    .option('--timeout <SECONDS>', 'end after this long');
}

export function withRunFlags<Args extends unknown[]>(command: Command<Args>) {
  return withResumeFlags(command)
    .option('--display <:N|private|NAME>', 'an X display, a throwaway desktop (the default), or a named one')
    .option('--ask <WHEN>', 'when to ask before an action: every, risky or never')
    .option('--no-reviewer', 'ask about whatever is unknown, and have no second model settle it')
    .option('--always-ask <KINDS>', 'kinds of action that always ask, with commas between', repeated)
    .option(
      '--block <KINDS>',
      `kinds that never run: click drag scroll move type key ${TOOLS} connectors`,
      repeated,
    )
    .option('--without <TOOLS>', `tools to leave out: ${TOOLS}`, repeated)
    .option('--connector <NAME>', 'let it use this connector; may be repeated', repeated)
    .option('--workdir <DIR>', 'the work folder; by default the task gets one of its own')
    .option('--file <PATH>', 'copy a file into the work folder first; may be repeated', repeated)
    .option('--check', 'the task is a test, and must pass')
    .option('--capture <HOW>', 'how to take screenshots: auto or scrot')
    .option('--input <HOW>', 'how to move the mouse and press keys: auto or xdotool')
    .optionsGroup('For an X display:')
    .option('--monitor <NAME>', 'the monitor to use, in place of the primary one')
    .option('--xauthority <FILE>', 'the file with the display’s cookie')
    .option('--tools <here|off>', 'whether the shell, editor and browser run on this machine')
    .option('--tool-prefix <COMMAND>', 'run them through a command such as "docker exec -i box"')
    .optionsGroup('For a private desktop:')
    .option(
      '--network <on|off|DOMAINS>',
      'what it may reach, with commas between domains; on,localhost:8080 adds a local port',
    )
    .option('--no-sandbox', 'run without the sandbox, where it cannot start');
}

export function withRowFlags<Args extends unknown[], Options extends OptionValues>(
  command: Command<Args, Options>,
) {
  return command
    .optionsGroup('For each row:')
    .option('--rows <PATH>', 'replay it for each row of a CSV, XLSX or ODS file, or each file of a folder')
    .option('--results <FILE>', 'write what became of each row to a CSV or XLSX file')
    .option(
      '--column <KEY=HEADING>',
      'the column of a value that has another name; may be repeated',
      repeated,
    )
    .option('--sheet <NAME>', 'the sheet that has the rows')
    .option('--dry-run', 'check the rows and show them, and run none')
    .option('--only <ROWS>', 'run no rows but these, such as 2-5,9')
    .option('--redo <ROWS>', 'run these rows again, whatever became of them; “all” is every row')
    .option('--mark-done <ROWS>', 'count these rows as done, without running them')
    .option('--part <K/N>', 'take one of N shares of the rows');
}

export type RowFlags = ReturnType<ReturnType<typeof withRowFlags<[], Record<never, never>>>['opts']>;

export type ResumeFlags = ReturnType<ReturnType<typeof withResumeFlags>['opts']>;

export type RunFlags = ReturnType<ReturnType<typeof withRunFlags>['opts']>;
