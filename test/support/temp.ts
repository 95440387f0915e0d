import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const folders: string[] = [];

/** A new folder, removed by `removeTempFolders` or when the process ends. */
export function tempFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'deskhand-test-'));
  folders.push(folder);
  return folder;
}

export function removeTempFolders() {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

process.once('exit', removeTempFolders);
