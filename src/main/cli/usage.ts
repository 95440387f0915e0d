import type { Command, CommanderError, CommandUnknownOpts } from '@commander-js/extra-typings';
import { UsageError } from './command.ts';
import { write } from './output.ts';

const pathOf = (command: CommandUnknownOpts): string =>
  command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name();

function synopsis(command: CommandUnknownOpts): string {
  const names = command.registeredArguments.map((each) => (each.required ? each.name() : `[${each.name()}]`));
  return [pathOf(command), ...names, ...(command.commands.length > 0 ? ['COMMAND'] : [])].join(' ');
}

function notACommand({ args, commands }: CommandUnknownOpts): UsageError {
  const name = args.find((arg) => arg !== 'help');
  const fix = `Use one of: ${commands.map((each) => each.name()).join(', ')}.`;
  return new UsageError(name ? `“${name}” is not a command.` : 'The command is missing.', fix);
}

function wrongUsage(command: CommandUnknownOpts, { code, message }: CommanderError): UsageError {
  const { args, parent, commands, registeredArguments } = command;
  if (commands.length > 0) return notACommand(command);
  if (code === 'commander.excessArguments') {
    // A word that names no command has fallen through to the default one.
    if (parent && parent.args[0] !== command.name()) return notACommand(parent);
    const extra = args[registeredArguments.length];
    return new UsageError(`“${extra}” is one argument too many.`, 'Put quotes round text that has spaces.');
  }
  if (code === 'commander.unknownOption' && args.some((arg) => /^-[^=]*\s/.test(arg))) {
    const cause = 'Text that starts with a dash is taken for an option.';
    return new UsageError(cause, 'Put it last, with “--” before it.');
  }
  const cause = message.replace(/^error: (.)/, (_, first: string) => first.toUpperCase());
  return new UsageError(`${cause}.`, `See “${pathOf(command)} --help”.`);
}

/** Commander would take `--check` in `--model --check` for the model, and the flag would be lost. */
function refuseFlagAsValue({ options, parent }: CommandUnknownOpts): void {
  const given = parent?.args ?? [];
  for (const [at, arg] of given.entries()) {
    if (arg === '--') return;
    if (/^-./.test(given[at + 1] ?? '') && options.some(({ long, required }) => required && long === arg))
      throw new UsageError(`${arg} has no value.`, `Write one that starts with a dash as ${arg}=-VALUE.`);
  }
}

/** Sets how a program and its commands give help. Wrong usage throws a UsageError, and help a CommanderError. */
export function explaining(root: Command): Command {
  const explain = (command: CommandUnknownOpts): void => {
    command.hook('preSubcommand', (_, chosen) => explain(chosen));
    command.exitOverride((error) => {
      throw error.exitCode === 0 ? error : wrongUsage(command, error);
    });
  };
  explain(root);
  return root
    .enablePositionalOptions()
    .showSuggestionAfterError(false)
    .configureOutput({ writeOut: write, writeErr() {} })
    .configureHelp({ commandUsage: synopsis, subcommandTerm: synopsis })
    .hook('preAction', (_, command) => refuseFlagAsValue(command));
}
