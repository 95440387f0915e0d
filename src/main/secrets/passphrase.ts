import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { Failure } from '../../shared/problem.ts';
import { inTurn, sleep } from '../util/waiting.ts';
import { privateFiles } from './private-files.ts';

const NAME = 'terminal';
const SHORTEST = 8;
const WRONG_GUESS_MS = 1000;
const Stored = z.object({ salt: z.hex(), hash: z.hex().length(64) });

/** What lets the person approve from a terminal. Only its hash is kept. */
export interface Passphrase {
  isSet(): Promise<boolean>;
  /** Null turns approving from a terminal off. */
  set(passphrase: string | null): Promise<void>;
  /** Throws a Failure unless it is the one. */
  verify(passphrase: string): Promise<void>;
}

export class NoPassphrase extends Failure {
  constructor() {
    super(
      'Approving from a terminal is off.',
      'Choose a passphrase in the panel, under Settings → While you are away.',
    );
  }
}

function hashOf(passphrase: string, salt: string): Promise<Buffer> {
  return new Promise((resolve, reject) =>
    scrypt(passphrase.normalize('NFKC'), salt, 32, { N: 2 ** 16, maxmem: 2 ** 27 }, (error, hash) =>
      error ? reject(error) : resolve(hash),
    ),
  );
}

const oneGuess = inTurn();

export function openPassphrase(dataFolder: string): Passphrase {
  const files = privateFiles(join(dataFolder, 'secrets', 'passphrase'), Stored);
  return {
    isSet: async () => (await files.names()).includes(NAME),
    async set(passphrase) {
      if (passphrase === null) return files.remove(NAME);
      if (passphrase.length < SHORTEST)
        throw new Failure('That passphrase is too short.', `Use at least ${SHORTEST} characters.`);
      const salt = randomBytes(16).toString('hex');
      await files.write(NAME, { salt, hash: (await hashOf(passphrase, salt)).toString('hex') });
    },
    verify: (passphrase) =>
      oneGuess(async () => {
        const stored = await files.read(NAME);
        if (!stored) throw new NoPassphrase();
        if (timingSafeEqual(await hashOf(passphrase, stored.salt), Buffer.from(stored.hash, 'hex'))) return;
        await sleep(WRONG_GUESS_MS);
        throw new Failure(
          'That is not the passphrase.',
          'Try again, or choose a new one in the panel’s Settings.',
        );
      }),
  };
}
