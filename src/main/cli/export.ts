import { resolve } from 'node:path';
import { formatOf, writeExport } from '../history/export.ts';
import { listIfCutOff } from '../history/file-changes.ts';
import { openSecrets } from '../secrets/secrets.ts';
import { openVault } from '../secrets/vault.ts';
import { findPaths } from '../util/paths.ts';
import { EXIT, findSession, UsageError, withStore } from './command.ts';
import { print } from './output.ts';

export async function exportSession(
  given: string,
  { output, pictures }: { output?: string; pictures: boolean },
): Promise<number> {
  if (!output) throw new UsageError('--output is missing.', 'Name a file that ends in .html or .json.');
  const file = resolve(output);
  const format = formatOf(file);
  if (!format) {
    throw new UsageError(`“${output}” names no format.`, 'Name a file that ends in .html or .json.');
  }
  // Without this, Ctrl+C would leave half a file behind.
  const stop = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => stop.abort());
  return withStore(async (store) => {
    const session = await findSession(store, given);
    const secrets = openSecrets(store.folder, openVault(store.folder, { env: process.env }));
    const known = await secrets.load();
    await listIfCutOff({ paths: findPaths(), store, secrets }, session);
    try {
      await writeExport(store, known, { session, file, format, pictures, signal: stop.signal });
    } catch (error) {
      if (stop.signal.aborted) return EXIT.interrupted;
      throw error;
    }
    print(`Saved ${file}`);
    return EXIT.done;
  });
}
