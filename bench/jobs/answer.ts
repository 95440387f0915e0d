/**
 * Answers as the model, for a job that runs with --relay FOLDER.
 *
 *   scripts/node bench/jobs/answer.ts FOLDER/JOB             prints the waiting request
 *   scripts/node bench/jobs/answer.ts FOLDER/JOB 'REPLY'     replies to it, and prints the next one
 *
 * The first call starts the job. The reviewer's requests come among the others, headed “Review”.
 * REPLY is JSON, in the form that the first request shows. With `-` it is read from standard input.
 */
import { text } from 'node:stream/consumers';
import { answerRelay } from '../../test/support/api/relay.ts';

const PATIENCE_MS = 300_000;

const [folder, given, ...extra] = process.argv.slice(2);
if (!folder || extra.length > 0) {
  console.error("Usage: answer.ts FOLDER/JOB ['REPLY' | -]");
  process.exit(2);
}
const reply = given === '-' ? await text(process.stdin) : given;
try {
  console.log(await answerRelay(folder, reply, AbortSignal.timeout(PATIENCE_MS)));
} catch (error: any) {
  console.error(
    error.name === 'AbortError' ? 'No request yet. Run this again with no reply.' : error.message,
  );
  process.exitCode = 1;
}
