/** Sort and rename files in the file manager, deleting duplicates. */
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Transformer } from '@napi-rs/image';
import type { Job } from './job.ts';
import { pdf, writeFiles } from './props.ts';

function photo(width: number, tint: number) {
  const height = (width * 3) / 4;
  const pixels = Buffer.alloc(width * height * 4, 255);
  for (let at = 0; at < width * height; at++) {
    pixels.set([tint, ((at % width) * 255) / width, (at * 255) / (width * height)], at * 4);
  }
  return Transformer.fromRgbaPixels(pixels, width, height).jpegSync();
}

export const files: Job = async (folder) => {
  const [garden, kitchen, roof] = [photo(640, 30), photo(480, 220), photo(1200, 120)];
  const plumber = pdf(['Invoice 8841', 'Replace kitchen tap', 'Total 146.00']);
  const power = pdf(['Electricity, October', 'Total 88.20']);
  const untouched = { 'shopping list.txt': Buffer.from('Paint\nFiller\nMasking tape\n') };
  const filed = { 'Invoices/Water 2026-09.pdf': pdf(['Water, September', 'Total 41.75']) };
  writeFiles(folder, {
    ...untouched,
    ...filed,
    'IMG_2041.jpg': garden,
    'IMG_2041 (1).jpg': garden,
    'IMG_2057.jpg': kitchen,
    'IMG_2057 (1).jpg': roof,
    'scan0042.pdf': plumber,
    'Electricity 2026-10.pdf': power,
    'Electricity 2026-10 (1).pdf': power,
  });
  const wanted = {
    ...untouched,
    ...filed,
    'Photos/IMG_2041.jpg': garden,
    'Photos/IMG_2057.jpg': kitchen,
    'Photos/IMG_2057 (1).jpg': roof,
    'Invoices/Plumber 2026-11.pdf': plumber,
    'Invoices/Electricity 2026-10.pdf': power,
  };
  return {
    task: 'Tidy up this folder in the file manager. Delete the duplicates: they have (1) in the name and the same size as the original, and any that differ should stay as they are named. Rename scan0042.pdf to "Plumber 2026-11.pdf". Then move the PDFs into Invoices, and the photos into a new folder called Photos.',
    without: ['shell', 'files', 'browser'],
    check() {
      const found = readdirSync(folder, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
        .filter((path) => !path.startsWith('.Trash'));
      assert.deepEqual(found.toSorted(), Object.keys(wanted).sort(), `The folder holds: ${found.join(', ')}`);
      for (const [path, content] of Object.entries(wanted)) {
        assert(readFileSync(join(folder, path)).equals(content), `${path} has the wrong content`);
      }
    },
  };
};
