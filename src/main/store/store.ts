import { readFile } from 'node:fs/promises';
import type { z } from 'zod';
import type { Picture, PictureRef } from '../../shared/pictures.ts';
import { entryUrl } from '../util/entry.ts';
import { startThread } from '../util/threads.ts';
import { blobPath, hashOf } from './blob-files.ts';
import type { Operations } from './operations.ts';
import type { StoreThread } from './store.entry.ts';
import { listen, type WakeUp } from './wake-ups.ts';

type Remote = {
  [Name in keyof Operations]: (
    ...input: Parameters<Operations[Name]>
  ) => Promise<ReturnType<Operations[Name]>>;
};

/** Small records that belong to no session, such as rules and memories, in the order they were added. */
export interface Documents<T> {
  /** One that cannot be read is left out, and recorded as a loss. */
  list(): Promise<T[]>;
  put(id: string, value: T): Promise<void>;
  /** Gives whether there was one. */
  delete(id: string): Promise<boolean>;
}

/** All stored data. The database works in a thread of its own, and calls run in the order they were made. */
export interface Store extends Omit<Remote, 'putBlob'> {
  folder: string;
  /** Pictures, output and file contents, by hash. Each is kept for as long as a session that put it. */
  blobs: {
    put(session: string, bytes: Uint8Array): Promise<string>;
    /** Undefined when the file is missing or damaged. */
    get(hash: string): Promise<Uint8Array | undefined>;
  };
  putPicture(session: string, picture: Picture): Promise<PictureRef>;
  documents<T>(collection: string, schema: z.ZodType<T>): Documents<T>;
  /** Hears this process and every other. Gives a function that stops listening. */
  listen(wakeUp: WakeUp, listener: () => void): () => void;
}

/** The documents that fit their schemas. The others are recorded as lost, except those that have no schema. */
export async function readable<T>(
  store: Pick<Store, 'listDocuments' | 'noteUnreadable'>,
  collection: string,
  schemaOf: (id: string) => z.ZodType<T> | undefined,
): Promise<[id: string, value: T][]> {
  const good: [string, T][] = [];
  const bad: string[] = [];
  for (const [id, value] of await store.listDocuments(collection)) {
    const parsed = schemaOf(id)?.safeParse(value);
    if (parsed?.success) good.push([id, parsed.data]);
    else if (parsed) bad.push(id);
  }
  if (bad.length > 0) await store.noteUnreadable(collection, bad);
  return good;
}

export async function openStore(folder: string): Promise<Store> {
  const thread = startThread<StoreThread>(entryUrl(import.meta.url, 'store'));
  const names = await thread.remote.open(folder).catch(async (error: unknown) => {
    await thread.close();
    throw error;
  });
  const remote = Object.fromEntries(
    names.map((name) => [name, (...input: unknown[]) => thread.remote.perform(name, input)]),
  ) as Remote;
  let closing: Promise<void> | undefined;

  return {
    ...remote,
    folder,
    blobs: {
      put: remote.putBlob,
      async get(hash) {
        const bytes = await readFile(blobPath(folder, hash)).catch(() => undefined);
        return bytes && hashOf(bytes) === hash ? bytes : undefined;
      },
    },
    async putPicture(session, { bytes, mediaType, width, height }) {
      return { hash: await remote.putBlob(session, bytes), mediaType, width, height };
    },
    documents: (collection, schema) => ({
      list: async () => (await readable(remote, collection, () => schema)).map(([, value]) => value),
      put: (id, value) => remote.putDocuments(collection, [[id, schema.parse(value)]]),
      delete: (id) => remote.deleteDocument(collection, id),
    }),
    listen: (wakeUp, listener) => listen(folder, wakeUp, listener),
    close() {
      closing ??= remote.close().finally(thread.close);
      return closing;
    },
  };
}
