import { CommanderError } from '@commander-js/extra-typings';
import { problemOf, problemText } from '../../shared/problem.ts';
import { EXIT, UsageError } from './command.ts';
import { warn } from './output.ts';
import { program } from './program.ts';

// A reader that has gone away, as `head` does, is no fault.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

try {
  await program().parseAsync(process.argv.slice(2), { from: 'user' });
} catch (error) {
  // That is how Commander ends, once it has printed help or the version.
  if (!(error instanceof CommanderError)) {
    warn(problemText(problemOf(error)));
    process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.failed;
  }
}
// Exit only once all output has been taken, and without waiting for standard input to close.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
