import { closeSync, existsSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';

/*
 * Reads rows straight from the pages of a database (https://sqlite.org/fileformat.html). SQLite itself gives up at
 * a bad header, and cannot reach the pages below a bad one, and Node's build lacks its recovery extension.
 */

export const PAGE_BYTES = 4096;
const PAGE_TYPE = { indexBranch: 2, tableBranch: 5, indexLeaf: 10, tableLeaf: 13 };
const INTEGER_BYTES = [0, 1, 2, 3, 4, 6, 8];
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** A table's row starts with its rowid, and an index's entry ends with one. */
export type Values = unknown[];

interface Page {
  /** A row that cannot be read is empty. */
  rows: Values[];
  children: number[];
}

function varint(bytes: Buffer, at: number): [value: number, next: number] {
  for (let value = 0, next = at; ; ) {
    const byte = bytes.readUInt8(next++);
    value = value * 128 + (byte & 127);
    if (byte < 128) return [value, next];
  }
}

function valuesIn(record: Buffer): Values {
  const values: Values = [];
  const [headerEnd, firstType] = varint(record, 0);
  let end = headerEnd;
  for (let at = firstType; at < headerEnd; ) {
    const [type, next] = varint(record, at);
    const length = type >= 12 ? Math.floor((type - 12) / 2) : type === 7 ? 8 : (INTEGER_BYTES[type] ?? 0);
    const bytes = record.subarray(end, end + length);
    if (type >= 12) values.push(type % 2 ? utf8.decode(bytes) : bytes);
    else if (type >= 8) values.push(type - 8);
    else if (type === 7) values.push(bytes.readDoubleBE());
    else if (type === 6) values.push(Number(bytes.readBigInt64BE()));
    else values.push(type === 0 ? null : bytes.readIntBE(0, length));
    [at, end] = [next, end + length];
  }
  if (end !== record.length) throw new RangeError('the record has the wrong length');
  return values;
}

/** The pages that a write-ahead log has committed, and how many the database then had. */
function readLog(log: Buffer): { pages: Map<number, Buffer>; count?: number } {
  const pages = new Map<number, Buffer>();
  const uncommitted: [number, Buffer][] = [];
  let count: number | undefined;
  let [first, second] = [0, 0];
  const word = (at: number): number => (log.readUInt8(3) & 1 ? log.readUInt32BE(at) : log.readUInt32LE(at));
  function sum(start: number, length: number): void {
    for (let at = start; at < start + length; at += 8) {
      first = (first + word(at) + second) >>> 0;
      second = (second + word(at + 4) + first) >>> 0;
    }
  }
  if (log.length >= 32) sum(0, 24);
  for (let at = 32; at + 24 + PAGE_BYTES <= log.length; at += 24 + PAGE_BYTES) {
    sum(at, 8);
    sum(at + 24, PAGE_BYTES);
    if (log.readUInt32BE(at + 16) !== first || log.readUInt32BE(at + 20) !== second) break;
    uncommitted.push([log.readUInt32BE(at), log.subarray(at + 24, at + 24 + PAGE_BYTES)]);
    if (log.readUInt32BE(at + 4) === 0) continue;
    count = log.readUInt32BE(at + 4);
    for (const [number, page] of uncommitted.splice(0)) pages.set(number, page);
  }
  return { pages, count };
}

export class DamagedFile {
  readonly #descriptor: number | undefined;
  readonly #logged: Map<number, Buffer>;
  readonly #count: number;

  constructor(path: string) {
    const log = readLog(existsSync(`${path}-wal`) ? readFileSync(`${path}-wal`) : Buffer.alloc(0));
    this.#descriptor = existsSync(path) ? openSync(path, 'r') : undefined;
    const size = this.#descriptor === undefined ? 0 : fstatSync(this.#descriptor).size;
    this.#logged = log.pages;
    this.#count = log.count ?? Math.ceil(size / PAGE_BYTES);
  }

  /** Offers each row of a tree to `take`. Gives whether the tree is whole and every row was taken. */
  walk(root: number, take: (row: Values) => boolean): boolean {
    const numbers = new Set([root]);
    let whole = true;
    for (const number of numbers) {
      const page = this.#page(number);
      // Only a root is ever empty.
      if (!page || (page.rows.length + page.children.length === 0 && number !== root)) whole = false;
      for (const row of page?.rows ?? []) whole = take(row) && whole;
      for (const child of page?.children ?? []) {
        if (numbers.has(child)) whole = false;
        numbers.add(child);
      }
    }
    return whole;
  }

  /** Offers the rows of every table, wherever they lie. Deleted ones are not among them: they were overwritten. */
  scan(take: (row: Values) => void): void {
    for (let number = 2; number <= this.#count; number++) {
      for (const row of this.#page(number, PAGE_TYPE.tableLeaf)?.rows ?? []) take(row);
    }
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
  }

  /** What is past the end of the file reads as zeros. */
  #bytes(number: number): Buffer {
    if (number < 1 || number > this.#count) throw new RangeError('there is no such page');
    const logged = this.#logged.get(number);
    if (logged) return logged;
    const bytes = Buffer.alloc(PAGE_BYTES);
    if (this.#descriptor !== undefined)
      readSync(this.#descriptor, bytes, 0, PAGE_BYTES, (number - 1) * PAGE_BYTES);
    return bytes;
  }

  #page(number: number, only?: number): Page | undefined {
    try {
      const bytes = this.#bytes(number);
      const header = number === 1 ? 100 : 0;
      const type = bytes.readUInt8(header);
      if (!Object.values(PAGE_TYPE).includes(type) || type !== (only ?? type)) return undefined;
      const isBranch = type < PAGE_TYPE.indexLeaf;
      const cells = Array.from({ length: bytes.readUInt16BE(header + 3) }, (_, index) =>
        bytes.readUInt16BE(header + (isBranch ? 12 : 8) + 2 * index),
      );
      const rowAt = (at: number): Values =>
        this.#row(bytes, isBranch ? at + 4 : at, type === PAGE_TYPE.tableLeaf);
      return {
        rows: type === PAGE_TYPE.tableBranch ? [] : cells.map(rowAt),
        children: isBranch ? [...cells, header + 8].map((at) => bytes.readUInt32BE(at)) : [],
      };
    } catch {
      return undefined;
    }
  }

  #row(page: Buffer, cell: number, hasRowid: boolean): Values {
    try {
      const [length, afterLength] = varint(page, cell);
      const [rowid, start] = hasRowid ? varint(page, afterLength) : [0, afterLength];
      // How much of a long record is on its own page is fixed by the file format.
      const [least, most] = [489, hasRowid ? 4061 : 1002];
      const rest = least + ((length - least) % (PAGE_BYTES - 4));
      const local = length <= most ? length : rest <= most ? rest : least;
      const parts = [page.subarray(start, start + local)];
      let next = local < length ? page.readUInt32BE(start + local) : 0;
      for (let read = local; read < length; read += PAGE_BYTES - 4) {
        if (parts.length > this.#count) return [];
        const overflow = this.#bytes(next);
        parts.push(overflow.subarray(4, 4 + length - read));
        next = overflow.readUInt32BE(0);
      }
      const values = valuesIn(Buffer.concat(parts));
      return hasRowid ? [rowid, ...values] : values;
    } catch {
      return [];
    }
  }
}
