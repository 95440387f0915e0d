import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { z } from 'zod';
import { Failure, messageOf } from '../../shared/problem.ts';

export interface PrivateFiles<T> {
  names(): Promise<string[]>;
  read(name: string): Promise<T | undefined>;
  write(name: string, record: T): Promise<void>;
  remove(name: string): Promise<void>;
}

const SUFFIX = '.json';

/**
 * Records that only their owner can read. Each is a file of its own and is replaced in one step, so that
 * several processes can save at once without a lock.
 */
export function privateFiles<T>(folder: string, schema: z.ZodType<T>): PrivateFiles<T> {
  const pathOf = (name: string): string => join(folder, name.replace(/[/%]/g, encodeURIComponent) + SUFFIX);
  const fail = (error: unknown): never => {
    throw new Failure(
      `Deskhand could not use its folder ${folder} (${messageOf(error)}).`,
      'Check that it belongs to you and that the disk has room.',
    );
  };
  const unlessMissing = (error: NodeJS.ErrnoException): undefined =>
    error.code === 'ENOENT' ? undefined : fail(error);

  return {
    async names() {
      const files = (await readdir(folder).catch(unlessMissing)) ?? [];
      return files
        .filter((file) => file.endsWith(SUFFIX))
        .map((file) => file.slice(0, -SUFFIX.length).replace(/%2[F5]/g, decodeURIComponent));
    },
    async read(name) {
      const text = await readFile(pathOf(name), 'utf8').catch(unlessMissing);
      if (text === undefined) return undefined;
      try {
        return schema.parse(JSON.parse(text.trim()));
      } catch {
        // The parser's own message would quote the file.
        throw new Failure(`The file ${pathOf(name)} is damaged.`, 'Save that key or secret again.');
      }
    },
    async write(name, record) {
      const draft = join(folder, `${randomUUID()}.tmp`);
      try {
        await mkdir(folder, { recursive: true, mode: 0o700 });
        await writeFile(draft, JSON.stringify(record), { mode: 0o600, flag: 'wx', flush: true });
        await rename(draft, pathOf(name));
      } catch (error) {
        await rm(draft, { force: true }).catch(() => {});
        fail(error);
      }
    },
    remove: (name) => rm(pathOf(name), { force: true }).catch(fail),
  };
}
