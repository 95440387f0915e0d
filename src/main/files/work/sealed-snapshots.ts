import { randomUUID } from 'node:crypto';
import { StringDecoder } from 'node:string_decoder';
import type { SecretSet } from '../../secrets/secret-set.ts';
import { existsSync, rename } from '../../util/disk.ts';
import type { Paths } from '../../util/paths.ts';
import { readBaseline, snapshotFolder } from './baseline.ts';
import { copyPath, readEarlier } from './earlier.ts';
import { areasOf, recordFolder } from './records.ts';
import { sealing, unsealing } from './sealed-files.ts';
import { below, copyEntry, withFile } from './tree.ts';

/** More than any form of a secret, so that none is missed between two pieces of a file. */
const OVERLAP = 50_000;

/** The copies of a session's earlier files that have a secret in clear, since it was saved after they were copied. */
async function* clearFiles(paths: Paths, session: string, secrets: SecretSet): AsyncGenerator<Buffer> {
  const snapshot = snapshotFolder(paths, session);
  const copies = [
    ...[...readBaseline(paths, session).entries].flatMap(([name, { kind }]) =>
      kind === 'file' ? [below(snapshot, name)] : [],
    ),
    ...areasOf(paths.data, session).flatMap((area) =>
      readEarlier(area).flatMap(({ entry, copy }) =>
        copy && entry?.kind === 'file' ? [copyPath(area, copy)] : [],
      ),
    ),
  ];
  for (const path of copies) {
    if (!existsSync(path)) continue;
    const holds = await withFile(path, async (file, { size }) => {
      if (await unsealing(file, size)) return false;
      const decoder = new StringDecoder();
      let text = '';
      for await (const chunk of file.createReadStream({
        start: 0,
        autoClose: false,
        highWaterMark: Math.min(size + 1, 2 ** 20),
      })) {
        text = text.slice(-OVERLAP) + decoder.write(chunk);
        if (secrets.find(text).length > 0) return true;
      }
      return false;
    });
    if (holds) yield path;
  }
}

export async function snapshotHolds(paths: Paths, session: string, secrets: SecretSet): Promise<boolean> {
  return !(await clearFiles(paths, session, secrets).next()).done;
}

export async function sealSnapshot(paths: Paths, session: string, secrets: SecretSet): Promise<void> {
  for await (const path of clearFiles(paths, session, secrets)) {
    const draft = below(recordFolder(paths.data, session), randomUUID());
    await copyEntry(path, draft, 'file', { recode: sealing(secrets) });
    await rename(draft, path);
  }
}
