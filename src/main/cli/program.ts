import { Command, type CommandUnknownOpts, Option } from '@commander-js/extra-typings';
import metadata from '../../../package.json' with { type: 'json' };
import { EXIT } from './command.ts';
import { repeated, withResumeFlags, withRowFlags, withRunFlags } from './task-flags.ts';
import { explaining } from './usage.ts';

const AFTERWORD = `
With no command, deskhand opens the control panel. Each command takes --help.
Environment: ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL, DESKHAND_PROVIDER, DESKHAND_HOME, DESKHAND_SECRET_<NAME>, DESKHAND_SECRETS_FILE
Exit codes: 0 done, 1 failed, 2 wrong usage, 3 a limit, a stall or changes not applied, 4 a check that did not pass, 130 interrupted`;

const JSON_LINES = ['--json', 'print one JSON object a line'] as const;

/** A command's code is loaded only when it is named, so that `stop` does not wait for the code of `run`. */
function from<Module>(load: () => Promise<Module>) {
  return <Args extends unknown[]>(pick: (module: Module) => (...args: Args) => Promise<unknown>) =>
    async (...args: Args): Promise<void> => {
      const code = await pick(await load())(...args);
      process.exitCode = typeof code === 'number' ? code : EXIT.done;
    };
}

/** Every command, with its arguments, flags and help. */
export function program(): CommandUnknownOpts {
  const root = explaining(new Command('deskhand'))
    .description('Hand desktop tasks to Claude, and stay in charge.')
    .version(metadata.version, '--version', 'print the version')
    .addHelpText('after', AFTERWORD);
  const tasks = from(() => import('./run.ts'));
  const sessions = from(() => import('./history.ts'));
  const routines = from(() => import('./routine.ts'));
  const library = from(() => import('./library.ts'));

  withRunFlags(root.command('run <TASK>'))
    .description('do one task')
    .action(tasks((m) => m.run));
  withResumeFlags(root.command('resume <SESSION> [MESSAGE]'))
    .description('go on with a session')
    .option('--allow-model', 'let Claude take over a replay that was started without a model')
    .action(tasks((m) => m.resume));
  root
    .command('history [QUERY]')
    .description('list or search sessions')
    .option('--limit <N>', 'how many to list (50 by default)')
    .option(...JSON_LINES)
    .action(sessions((m) => m.history));
  root
    .command('show <SESSION>')
    .description('print one session')
    .option(...JSON_LINES)
    .action(sessions((m) => m.show));
  const files = from(() => import('./changes.ts'));
  root
    .command('changes <SESSION> [PATH...]')
    .description('list what a session did to files, and settle what is staged')
    .option('--apply', 'apply the staged changes, or those to the paths given')
    .option('--discard', 'discard the staged changes, or those to the paths given')
    .option('--undo', 'put back all that the session changed')
    .option(...JSON_LINES)
    .action(files((m) => m.changes));
  root
    .command('delete <SESSION>')
    .description('delete a session; the files in its work folder stay')
    .option('--discard', 'also if it has changes that were not applied')
    .action(files((m) => m.deleteSession));
  root
    .command('export <SESSION>')
    .description('write a report of a session')
    .option('--output <FILE>', 'the file to write, ending in .html or .json (required)')
    .option('--no-pictures', 'leave the pictures out')
    .action(from(() => import('./export.ts'))((m) => m.exportSession));
  root
    .command('stop [SESSION]')
    .description('stop one task, or all')
    .action(from(() => import('./stop.ts'))((m) => m.stop));
  const cards = from(() => import('./pending.ts'));
  root
    .command('pending')
    .description('list the requests that wait for you, in any process')
    .option(...JSON_LINES)
    .action(cards((m) => m.pending));
  root
    .command('approve <ID>')
    .description('approve one, with your passphrase')
    .action(cards((m) => m.approve));
  root
    .command('deny <ID>')
    .description('deny one')
    .option('--note <TEXT>', 'tell the task why')
    .action(cards((m) => m.deny));
  withRunFlags(root.command('mcp'))
    .description('give a desktop to an MCP client, over standard input and output')
    .optionsGroup('For the client:')
    .option('--ask-in-client', 'let the client show you the requests, and pass on your answers')
    .action(from(() => import('./mcp.ts'))((m) => m.serve));
  root
    .command('doctor')
    .description('check this machine, the key and the API')
    .option(...JSON_LINES)
    .option('--try-model', 'have the model click a target in a test picture, which costs two small requests')
    .action(from(() => import('./doctor.ts'))((m) => m.doctor));
  root
    .command('install-browser')
    .description('install a browser that can start on private desktops')
    .action(from(() => import('./install-browser.ts'))((m) => m.installBrowserCommand));
  root
    .command('acknowledge')
    .description('show what stored data was lost, and let tasks run without it')
    .action(from(() => import('./acknowledge.ts'))((m) => m.acknowledge));

  const routine = root.command('routine').description('save sessions, and replay them without the model');
  routine
    .command('save <SESSION> <NAME>')
    .description('keep a finished session as a routine')
    .option('--value <KEY=TEXT>', 'turn that text into a named value; may be repeated', repeated)
    .option('--at <KEY=N,N>', 'which of its places are that value, where it has several', repeated)
    .option('--keep <KEY>', 'keep a flagged value as it was; may be repeated', repeated)
    .option('--ask-claude <KEY>', 'have Claude do the step with a flagged value; may be repeated', repeated)
    .option('--drop <N>', 'leave out a step; may be repeated', repeated)
    .option('--replace', 'replace the routine of that name')
    .option('--no-model', 'do not have Claude draft it')
    .option(...JSON_LINES)
    .action(from(() => import('./routine-save.ts'))((m) => m.save));
  // As a negation it would cancel --model, or be cancelled by it.
  const noModel = new Option('--no-model', 'stop at a mismatch, and do not hand over to Claude');
  const replay = withRunFlags(routine.command('run <NAME>'))
    .description('replay one; “sample” needs no key')
    .optionsGroup('For the replay:')
    .option('--set <KEY=VALUE>', 'give a named value; may be repeated', repeated)
    .addOption(Object.assign(noModel, { negate: false }) as Option<string> as Option<'--noModel'>)
    .option('--wait <SECONDS>', 'how long a step waits for its target (15 by default)');
  withRowFlags(replay).action(routines((m) => m.run));
  const approvals = from(() => import('./routine-approvals.ts'));
  withRunFlags(routine.command('approve <NAME>'))
    .description('read what one does that is risky, and approve that from now on')
    .optionsGroup('For the approval:')
    .option('--set <KEY=VALUE>', 'a value that is to stay as given; may be repeated', repeated)
    .option('--vary <KEYS>', 'the values that may differ from run to run, with commas between', repeated)
    .action(approvals((m) => m.approve));
  routine
    .command('approvals')
    .description('list what is approved beforehand')
    .option(...JSON_LINES)
    .action(approvals((m) => m.list));
  routine
    .command('revoke <NAME|ID>')
    .description('end one approval, or all of a routine’s')
    .action(approvals((m) => m.revoke));
  routine
    .command('list')
    .description('list them')
    .option(...JSON_LINES)
    .action(routines((m) => m.list));
  routine
    .command('show <NAME>')
    .description('print its steps and values')
    .option(...JSON_LINES)
    .action(routines((m) => m.show));
  routine
    .command('export <NAME>')
    .description('write it to a file')
    .option('--output <FILE>', 'the file to write (required)')
    .option('--screens', 'include the pictures of the whole screen')
    .action(routines((m) => m.exportFile));
  routine
    .command('import <FILE> [NAME]')
    .description('read one from a file')
    .option('--yes', 'keep it without asking')
    .action(routines((m) => m.importFile));
  routine
    .command('remove <NAME>')
    .description('delete one')
    .action(routines((m) => m.remove));

  const connector = root.command('connector').description('manage the MCP servers that Claude may use');
  const connectors = from(() => import('./connector.ts'));
  const YES = ['--yes', 'add and start without asking'] as const;
  const TIMEOUT = ['--timeout <SECONDS>', 'how long the server may stay silent (60 by default)'] as const;
  connector
    .command('list', { isDefault: true })
    .description('list them, as they were when last started')
    .option(...JSON_LINES)
    .action(connectors((m) => m.list));
  connector
    .command('add <NAME> <SERVER...>')
    .allowUnknownOption()
    .description('add one by its address, or by its command after “--”')
    .option('--env <NAME=VALUE>', 'a variable for the command; may be repeated', repeated)
    .option('--cwd <DIR>', 'the folder to run the command in')
    .option('--header <NAME:VALUE>', 'a header for the address; may be repeated', repeated)
    .option(...TIMEOUT)
    .option(...YES)
    .action(connectors((m) => m.add));
  connector
    .command('import <FILE> [NAME]')
    .description('add those in an mcpServers file, or with “-” in standard input')
    .option(...TIMEOUT)
    .option(...YES)
    .action(connectors((m) => m.importFile));
  connector
    .command('show <NAME>')
    .description('print its command, state and tools')
    .option(...JSON_LINES)
    .action(connectors((m) => m.show));
  connector
    .command('check <NAME>')
    .description('start it, and print the same afresh')
    .option(...JSON_LINES)
    .action(connectors((m) => m.check));
  connector
    .command('allow <NAME> [TOOL...]')
    .description('let tools run without asking')
    .option('--read-only', 'all that the server marks as read-only')
    .action(connectors((m) => m.setPolicy('allow')));
  for (const [verb, policy, words] of [
    ['ask', 'ask', 'always ask before tools, even with --ask never'],
    ['block', 'block', 'never run tools'],
    ['reset', 'default', 'remove the rules for tools'],
  ] as const) {
    connector
      .command(`${verb} <NAME> <TOOL...>`)
      .description(words)
      .action(connectors((m) => m.setPolicy(policy)));
  }
  connector
    .command('login <NAME>')
    .description('sign in with OAuth')
    .action(connectors((m) => m.login));
  connector
    .command('logout <NAME>')
    .description('delete its sign-in')
    .action(connectors((m) => m.logout));
  connector
    .command('remove <NAME>')
    .description('delete one, with its allowances and tokens')
    .action(connectors((m) => m.remove));

  const memory = root.command('memory').description('manage what Claude remembers');
  memory
    .command('list', { isDefault: true })
    .description('list the memories')
    .option(...JSON_LINES)
    .action(library((m) => m.listMemories));
  memory
    .command('accept <ID>')
    .description('let later tasks use one')
    .action(library((m) => m.acceptMemory));
  memory
    .command('forget <ID>')
    .description('delete one')
    .action(library((m) => m.forgetMemory));

  const skill = root.command('skill').description('manage the skills that Claude may follow');
  skill
    .command('list', { isDefault: true })
    .description('list the skills')
    .option(...JSON_LINES)
    .action(library((m) => m.listSkills));
  skill
    .command('install <DIR>')
    .description('read the skill in a folder, and install it')
    .action(library((m) => m.installSkill));
  skill
    .command('review <NAME>')
    .description('read one, and let Claude follow it')
    .action(library((m) => m.reviewSkill));
  skill
    .command('remove <NAME>')
    .description('delete one')
    .action(library((m) => m.removeSkill));
  return root;
}
