import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { Failure, messageOf, parseOrFail } from '../../shared/problem.ts';
import { SecretName, SecretValue } from '../../shared/secrets.ts';
import { unlessAborted } from '../util/waiting.ts';

const PREFIX = 'DESKHAND_SECRET_';
const MAX_BYTES = 256 * 1024;
const READ_MS = 30_000;
const Given = z.object({ name: SecretName, value: SecretValue });

/** It may be a pipe, as with `<(…)`, so it is read as a stream and with a deadline. */
async function readSmallFile(path: string): Promise<Buffer> {
  const signal = AbortSignal.timeout(READ_MS);
  const bytes = await unlessAborted(buffer(createReadStream(path, { end: MAX_BYTES, signal })), signal).catch(
    (error: unknown) => {
      throw new Failure(
        `The secrets file ${path} could not be read (${messageOf(error)}).`,
        'Correct DESKHAND_SECRETS_FILE, or unset it.',
      );
    },
  );
  if (bytes.length <= MAX_BYTES) return bytes;
  throw new Failure(
    `The secrets file ${path} is larger than 256 KB.`,
    'Check that DESKHAND_SECRETS_FILE is right.',
  );
}

/**
 * The secrets in DESKHAND_SECRETS_FILE and then in DESKHAND_SECRET_NAME variables, which win. An empty value
 * counts as none: CI services pass one for a secret that they withhold.
 */
export async function readEnvironmentSecrets(env: NodeJS.ProcessEnv): Promise<Map<string, string>> {
  const secrets = new Map<string, string>();
  const check = (name: string, value: string, what: string) =>
    parseOrFail(Given, { name: name.startsWith(PREFIX) ? name.slice(PREFIX.length) : name, value }, what);

  const path = env.DESKHAND_SECRETS_FILE;
  const inFile = path
    ? (await import('./secrets-file.ts')).parseSecretsFile(await readSmallFile(path), path)
    : [];
  for (const [written, given] of inFile) {
    if (!given) continue;
    // What is no name may be part of a value.
    const { name, value } = check(
      written,
      given,
      `${SecretName.safeParse(written).data ?? 'A line'} in ${path}`,
    );
    secrets.set(name, value);
  }
  for (const [variable, given] of Object.entries(env)) {
    if (!variable.startsWith(PREFIX) || !given) continue;
    const { name, value } = check(variable, given, variable);
    secrets.set(name, value);
  }
  return secrets;
}
