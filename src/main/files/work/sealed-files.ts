import type { FileHandle } from 'node:fs/promises';
import { HEADER_LENGTH, needsSealing, startSealing, startUnsealing } from '../../secrets/sealed-copies.ts';
import type { SecretSet } from '../../secrets/secret-set.ts';
import type { Recoding } from './tree.ts';

/** Only this much of a file is searched for secrets. */
const SEARCHED_BYTES = 2 ** 20;

async function headOf(file: FileHandle, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, 0);
  return buffer.subarray(0, bytesRead);
}

/** For a file on its way into a snapshot. */
export function sealing(secrets: SecretSet): Recoding {
  return async (file, size) => {
    const head = await headOf(file, Math.min(size, SEARCHED_BYTES));
    if (!needsSealing(head, secrets, size <= SEARCHED_BYTES)) return undefined;
    const { header, cipher } = await startSealing();
    return (async function* () {
      yield header;
      for await (const chunk of file.createReadStream({ start: 0, autoClose: false }))
        yield cipher.update(chunk);
    })();
  };
}

/** For a file on its way out of one. */
export const unsealing: Recoding = async (file) => {
  const cipher = await startUnsealing(await headOf(file, HEADER_LENGTH));
  if (!cipher) return undefined;
  return (async function* () {
    for await (const chunk of file.createReadStream({ start: HEADER_LENGTH, autoClose: false }))
      yield cipher.update(chunk);
  })();
};
