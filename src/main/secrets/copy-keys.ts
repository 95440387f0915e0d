import { randomBytes } from 'node:crypto';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { z } from 'zod';
import { Failure, problemOf } from '../../shared/problem.ts';
import { privateFiles } from './private-files.ts';
import { openVault } from './vault.ts';

// These keys outlast any secret, and are never in the data folder: a copy of that folder opens nothing.

export interface CopyKey {
  id: string;
  key: Buffer;
}

export const KEY_ID_LENGTH = 16;
const InUse = z.object({ id: z.string().length(KEY_ID_LENGTH) });
const known = new Map<string, Promise<CopyKey>>();

function keyFolder(): string {
  const xdg = process.env.XDG_STATE_HOME;
  return join(xdg && isAbsolute(xdg) ? xdg : join(homedir(), '.local', 'state'), 'deskhand');
}

/** Asks the keyring once for all the files of a snapshot. A fault is not remembered. */
function once(name: string, find: (folder: string) => Promise<CopyKey>): Promise<CopyKey> {
  const path = join(keyFolder(), name);
  const key = known.get(path) ?? find(keyFolder());
  known.set(path, key);
  key.catch(() => known.delete(path));
  return key;
}

export function keyWithId(id: string): Promise<CopyKey> {
  return once(id, async (folder) => {
    const refusal = (why: string, fix: string) =>
      new Failure(`The stored copy is encrypted, as it may hold a secret, and its key ${why}`, fix);
    const key = await openVault(folder)
      .get(`copies-${id}`)
      .catch((error: unknown) => {
        throw refusal(`cannot be read. ${problemOf(error).cause}`, 'Unlock the keyring, and try again.');
      });
    if (key) return { id, key: Buffer.from(key, 'hex') };
    throw refusal(`is not in ${folder}.`, 'Bring that folder over from the account that ran the task.');
  });
}

/** No key is ever replaced, so two processes may each make one at the same moment. */
async function keyIn(place: 'keyring' | 'file', folder: string): Promise<CopyKey> {
  const inUse = privateFiles(folder, InUse);
  const found = await inUse
    .read(place)
    .then((record) => record && keyWithId(record.id))
    .catch(() => undefined);
  if (found) return found;
  const [id, key] = [randomBytes(KEY_ID_LENGTH / 2).toString('hex'), randomBytes(32)];
  await openVault(folder).set(`copies-${id}`, key.toString('hex'), place);
  await inUse.write(place, { id });
  return { id, key };
}

/** The key for new copies. It is made on first use, in the keyring if there is one that works. */
export function currentKey(): Promise<CopyKey> {
  return once('current', (folder) =>
    keyIn('keyring', folder)
      .catch(() => keyIn('file', folder))
      .catch((error: unknown) => {
        throw new Failure(
          `A copy of a file that may hold a secret is stored encrypted, and its key could not be saved. ${problemOf(error).cause}`,
          'Set XDG_STATE_HOME to a folder that you can write to.',
        );
      }),
  );
}
