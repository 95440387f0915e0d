import { expect, test } from 'vitest';
import { readSheets } from '../../../src/main/documents/documents.ts';
import { withReader } from '../../../src/main/documents/reader-process.ts';
import { savedFile } from '../../support/documents.ts';

const file = savedFile('letter.pdf');
const request = { range: [1, 1], maxLength: 1 } as const;
const stuck = () => new Promise<never>(() => {});

test('a sheet’s cells cross from the process, and a parser’s fault is named as damage', async () => {
  const { name, bytes } = savedFile('accounts.xlsx');
  const [sales] = await readSheets({ name, bytes });
  expect(sales?.rows[1]?.cells[0]).toEqual({ type: 'number', text: '00123', value: 123 });
  await expect(readSheets({ name, bytes: bytes.subarray(0, 3000) })).rejects.toThrow(
    'accounts.xlsx is damaged',
  );
});

test('reading ends at the limits of size and time, and on a stop', async () => {
  await expect(readSheets({ name: 'big', bytes: new Uint8Array(101 * 2 ** 20) })).rejects.toThrow('100 MB');
  await expect(
    withReader(file, { findSecrets: stuck, seconds: 0.05 }, (reader) => reader.text(file, request)),
  ).rejects.toThrow('letter.pdf is past the limit of 0.05 seconds');
  const stop = new AbortController();
  const findSecrets = () => {
    stop.abort(new Error('Stopped'));
    return stuck();
  };
  await expect(
    withReader(file, { findSecrets, signal: stop.signal }, (reader) => reader.text(file, request)),
  ).rejects.toThrow('Stopped');
});
