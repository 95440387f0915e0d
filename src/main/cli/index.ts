import metadata from '../../../package.json' with { type: 'json' };
import { problemOf, problemText } from '../../shared/problem.ts';
import { type Command, EXIT, UsageError } from './command.ts';
import { print, warn } from './output.ts';
import { USAGE } from './usage.ts';

/** Each is loaded only when named, so that `stop` does not wait for the code of `run`. */
const COMMANDS = new Map<string, () => Promise<Command>>([
  ['run', async () => (await import('./run.ts')).run],
  ['resume', async () => (await import('./run.ts')).resume],
  ['history', async () => (await import('./history.ts')).history],
  ['show', async () => (await import('./history.ts')).show],
  ['export', async () => (await import('./export.ts')).exportSession],
  ['routine', async () => (await import('./routine.ts')).routine],
  ['memory', async () => (await import('./library.ts')).memory],
  ['skill', async () => (await import('./library.ts')).skill],
  ['stop', async () => (await import('./stop.ts')).stop],
  ['doctor', async () => (await import('./doctor.ts')).doctor],
]);

async function main([name = 'help', ...args]: string[]): Promise<number> {
  const flags = [name, ...args.slice(0, args.includes('--') ? args.indexOf('--') : undefined)];
  if (name === 'help' || flags.includes('--help') || flags.includes('-h')) print(USAGE);
  else if (name === '--version') print(metadata.version);
  else {
    const load = COMMANDS.get(name);
    if (!load) throw new UsageError(`“${name}” is not a command.`);
    return (await load())(args);
  }
  return EXIT.done;
}

// A reader that has gone away, as `head` does, is no fault.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

const code = await main(process.argv.slice(2)).catch((error: unknown) => {
  warn(problemText(problemOf(error)));
  return error instanceof UsageError ? EXIT.usage : EXIT.failed;
});
// Exit only once all output has been taken, and without waiting for standard input to close.
process.stdout.write('', () => process.stderr.write('', () => process.exit(code)));
