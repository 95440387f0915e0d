import { join, resolve } from 'node:path';
import { z } from 'zod';
import { Failure, problemOf } from '../../shared/problem.ts';
import type { KeyPlace } from '../../shared/secrets.ts';
import { inTurn } from '../util/waiting.ts';
import { type KeyringOptions, openKeyring } from './keyring.ts';
import { privateFiles } from './private-files.ts';

/** Keeps each value in exactly one place. */
export interface Vault {
  keyringAvailable(): Promise<boolean>;
  /** Fails when the value is in a keyring that cannot be read now. */
  get(name: string): Promise<string | undefined>;
  /** Never touches the keyring, so it never asks for its password. */
  placeOf(name: string): Promise<KeyPlace | null>;
  /** If this fails, the earlier value is still there. */
  set(name: string, value: string, place: KeyPlace): Promise<void>;
  delete(name: string): Promise<void>;
}

/** A value in the keyring has a record too, so that someone who keeps nothing there is never asked to unlock it. */
const Entry = z.discriminatedUnion('place', [
  z.object({ place: z.literal('keyring') }),
  z.object({ place: z.literal('file'), value: z.string() }),
]);

/** Opening does no work. Keyring entries belong to one data folder. */
export function openVault(dataFolder: string, options?: KeyringOptions): Vault {
  const keyring = openKeyring(resolve(dataFolder), options);
  const entries = privateFiles(join(dataFolder, 'secrets', 'vault'), Entry);
  const memory = new Map<string, string>();
  const change = inTurn();
  // A damaged record must not stand in the way of replacing it.
  const isInKeyring = async (name: string): Promise<boolean> =>
    (await entries.read(name).catch(() => undefined))?.place === 'keyring';

  return {
    keyringAvailable: keyring.available,
    async get(name) {
      if (memory.has(name)) return memory.get(name);
      const entry = await entries.read(name);
      if (entry?.place !== 'keyring') return entry?.value;
      const value = await keyring.lookUp(name).catch((error: unknown) => {
        throw new Failure(problemOf(error).cause, 'Unlock the keyring, or save it again in Settings.');
      });
      if (value !== undefined) return value;
      throw new Failure(
        'The system keyring is locked, or no longer holds it.',
        'Unlock the keyring, or save it again in Settings.',
      );
    },
    async placeOf(name) {
      return memory.has(name) ? 'memory' : ((await entries.read(name))?.place ?? null);
    },
    set: (name, value, place) =>
      change(async () => {
        const leavesKeyring = place !== 'keyring' && (await isInKeyring(name));
        if (place === 'keyring') await keyring.store(name, value);
        if (place === 'memory') {
          await entries.remove(name);
          memory.set(name, value);
        } else {
          await entries.write(name, place === 'file' ? { place, value } : { place });
          memory.delete(name);
        }
        // A keyring that no longer works is the usual reason for moving, and must not prevent it.
        if (leavesKeyring) await keyring.clear(name).catch(() => {});
      }),
    delete: (name) =>
      change(async () => {
        const wasInKeyring = await isInKeyring(name);
        memory.delete(name);
        await entries.remove(name);
        if (!wasInKeyring) return;
        await keyring.clear(name).catch((error: unknown) => {
          throw new Failure(
            `Deskhand no longer uses it, but a copy may remain in the keyring. ${problemOf(error).cause}`,
            `Remove “Deskhand: ${name}” with your keyring's own program.`,
          );
        });
      }),
  };
}
