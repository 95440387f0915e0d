import { posix } from 'node:path';
import { configure, Uint8ArrayReader, Uint8ArrayWriter, ZipReader } from '@zip.js/zip.js';
import { decodeText } from '../../util/text.ts';
import { beyond, damaged, encrypted } from '../faults.ts';
import { MAX_UNPACKED_BYTES } from '../limits.ts';
import type { DocumentFile } from '../model.ts';
import { type Element, elements, parseXml, type Take } from './xml.ts';

configure({ useWebWorkers: false });

export interface Relation {
  id: string;
  /** The last word of its address, such as `styles`. */
  type: string;
  /** A path in the archive, or a link's address. */
  target: string;
}

export interface Archive {
  name: string;
  has(path: string): boolean;
  /** A part that is missing means that the file is damaged. */
  xml(path: string | undefined, take?: Take): Promise<Element>;
  /** What a part of an Office file refers to. The whole file's path is empty. */
  relations(path: string): Promise<Relation[]>;
  /** The parts of one type that a part refers to. */
  related(path: string, type: string): Promise<Element[]>;
}

const keyOf = (path: string): string =>
  path.replaceAll('\\', '/').replaceAll('%20', ' ').replace(/^\//, '').toLowerCase();

export async function openArchive({ bytes, name }: DocumentFile): Promise<Archive> {
  const listed = await new ZipReader(new Uint8ArrayReader(new Uint8Array(bytes))).getEntries();
  const entries = new Map(listed.map((entry) => [keyOf(entry.filename), entry]));
  let unpacked = 0;

  const archive: Archive = {
    name,
    has: (path) => entries.has(keyOf(path)),
    async xml(path, take) {
      const entry = entries.get(keyOf(path ?? ''));
      if (!entry || entry.directory) throw damaged(name);
      if (entry.encrypted) throw encrypted(name);
      unpacked += entry.uncompressedSize;
      if (unpacked > MAX_UNPACKED_BYTES) throw beyond(name, `${MAX_UNPACKED_BYTES / 2 ** 20} MB unpacked`);
      const data = await entry.getData(new Uint8ArrayWriter(), { checkSignature: true });
      return parseXml(decodeText(Buffer.from(data.buffer, data.byteOffset, data.length)), take);
    },
    async relations(path) {
      const folder = posix.dirname(path);
      const list = posix.join(folder, '_rels', `${posix.basename(path)}.rels`);
      if (!archive.has(list)) return [];
      return elements(await archive.xml(list)).map(
        ({ attributes: { Id = '', Type = '', Target = '', TargetMode } }) => ({
          id: Id,
          type: posix.basename(Type),
          target:
            TargetMode === 'External' ? Target : posix.resolve('/', folder, Target.replaceAll('\\', '/')),
        }),
      );
    },
    async related(path, type) {
      const found = (await archive.relations(path)).filter(
        (each) => each.type === type && archive.has(each.target),
      );
      return Promise.all(found.map(({ target }) => archive.xml(target)));
    },
  };
  return archive;
}
