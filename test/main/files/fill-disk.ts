// Run with a folder of 1 MB: writes that run out of room at different steps.
import * as fs from 'node:fs';
import { localFiles } from '../../../src/main/files/local.ts';
import { filesThrough } from '../../../src/main/files/through-programs.ts';
import { localPrograms } from '../../../src/main/programs/local.ts';
import { messageOf } from '../../../src/shared/problem.ts';

const [kind, folder = ''] = process.argv.slice(2);
const programs = localPrograms({ cwd: '/', env: {} });
const files = kind === 'local' ? localFiles() : filesThrough(programs);
const results = [];
for (const [from, to] of [
  [700, 700],
  [100, 2000],
  [100, kind === 'local' ? 950 : 600],
] as const) {
  const old = Buffer.alloc(from * 1024, 'old');
  fs.writeFileSync(`${folder}/a`, old);
  const fault = await files.write(`${folder}/a`, Buffer.alloc(to * 1024, 'new')).catch(messageOf);
  results.push({ fault, kept: old.equals(fs.readFileSync(`${folder}/a`)), names: fs.readdirSync(folder) });
}
console.log(JSON.stringify(results));
await programs.close();
