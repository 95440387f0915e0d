import { isUtf8 } from 'node:buffer';
import { type Cipheriv, createCipheriv, createHmac, randomBytes } from 'node:crypto';
import { placeholderFor } from '../../shared/secrets.ts';
import { currentKey, KEY_ID_LENGTH, keyWithId } from './copy-keys.ts';
import type { SecretSet } from './secret-set.ts';

// A stored copy of a file is either its bytes, or this mark, a key's id, a counter's start and the bytes encrypted.

const MARK = Buffer.from('\0deskhand sealed 1\0');
const START_LENGTH = 16;
export const HEADER_LENGTH = MARK.length + KEY_ID_LENGTH + START_LENGTH;
/** In this mode, encrypting a second time decrypts. */
const CIPHER = 'aes-256-ctr';

const isSealed = (bytes: Uint8Array): boolean => MARK.equals(bytes.subarray(0, MARK.length));

function allReadable({ infos, reveal }: SecretSet): boolean {
  try {
    return infos.every(({ name }) => reveal(placeholderFor(name)));
  } catch {
    return false;
  }
}

/** `whole` is false for only the start of a file. What cannot be searched, such as an archive, may hold any secret. */
export function needsSealing(bytes: Uint8Array, secrets: SecretSet, whole = true): boolean {
  if (secrets.infos.length > 0 && !(whole && isUtf8(bytes) && allReadable(secrets))) return true;
  return isSealed(bytes) || secrets.find(Buffer.from(bytes).toString()).length > 0;
}

/** Given the content, it makes equal copies of equal content. */
export async function startSealing(content?: Uint8Array): Promise<{ header: Buffer; cipher: Cipheriv }> {
  const { id, key } = await currentKey();
  const start = createHmac('sha256', key)
    .update(content ?? randomBytes(32))
    .digest()
    .subarray(0, START_LENGTH);
  return {
    header: Buffer.concat([MARK, Buffer.from(id), start]),
    cipher: createCipheriv(CIPHER, key, start),
  };
}

/** What decrypts the rest of a copy after its header, or undefined if the copy is plain. */
export async function startUnsealing(head: Uint8Array): Promise<Cipheriv | undefined> {
  if (!isSealed(head)) return undefined;
  const start = HEADER_LENGTH - START_LENGTH;
  const { key } = await keyWithId(Buffer.from(head.subarray(MARK.length, start)).toString());
  return createCipheriv(CIPHER, key, head.subarray(start, HEADER_LENGTH));
}

/** A file's bytes as they may be stored. */
export async function storedCopy(bytes: Uint8Array, secrets: SecretSet): Promise<Uint8Array> {
  if (!needsSealing(bytes, secrets)) return bytes;
  const { header, cipher } = await startSealing(bytes);
  return Buffer.concat([header, cipher.update(bytes)]);
}

export async function bytesOfCopy(copy: Uint8Array): Promise<Uint8Array> {
  return (await startUnsealing(copy))?.update(copy.subarray(HEADER_LENGTH)) ?? copy;
}
