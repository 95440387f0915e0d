/**
 * Runs tasks one after another on a named desktop, in one process as the panel does, since a desktop closes with
 * the command that opened it. It speaks as `deskhand run --json` does.
 *
 *   scripts/node bench/jobs/in-turn.ts FLAGS_AS_JSON TASK...
 */
import { optionsFor, withCore } from '../../src/main/cli/run.ts';
import { attend } from '../../src/main/cli/run-in-terminal.ts';
import { newTaskId } from '../../src/main/queue/runner.ts';

const [flags = '{}', ...texts] = process.argv.slice(2);
const code = await withCore(async (core) => {
  for (const text of texts) {
    const options = await optionsFor(core, { sandbox: true, ...JSON.parse(flags) });
    const task = { id: newTaskId(), text, options, followUp: false, createdAt: Date.now() };
    const code = await attend(core, task, { json: true });
    if (code !== 0) return code;
  }
  return 0;
});
process.exit(code);
