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
      list: async () => (await remote.listDocuments(collection)).map(([, value]) => schema.parse(value)),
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
