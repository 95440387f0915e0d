import { basename, join } from 'node:path';
import { SKILL_LIMITS } from '../../../shared/library.ts';
import { Failure } from '../../../shared/problem.ts';
import { formatBytes } from '../../../shared/text.ts';
import { localFiles } from '../../files/local.ts';
import { hashOf } from '../../store/blob-files.ts';
import type { SkillText } from './front-matter.ts';

export interface SkillFile {
  /** Relative to the skill's folder. */
  path: string;
  bytes: Uint8Array;
  /** Null for a file that is not text. */
  text: string | null;
  executable: boolean;
  /** Of the content and of whether it can be run. */
  hash: string;
}

/** A skill's whole content at one moment. What is shown, installed or loaded comes from this, never from a second read. */
export interface Snapshot extends SkillText {
  /** SKILL.md comes first. */
  files: SkillFile[];
  hash: string;
}

/** Never read, shown or copied. */
const LEFT_OUT = new Set(['.git', '.DS_Store', '__pycache__']);
const SLIM_DOWN = 'Take out what the skill does not need.';

const disk = localFiles();

export async function takeSnapshot(folder: string): Promise<Snapshot> {
  const root = await disk.resolve(folder);
  const main = await findInstructions(root);
  const others = (await pathsIn(root)).filter((path) => path !== main).sort();
  const instructions = await readFile(root, main, SKILL_LIMITS.instructionBytes);
  const files = [instructions];
  let room = SKILL_LIMITS.bytes - instructions.bytes.length;
  for (const path of others) {
    const file = await readFile(root, path, room);
    room -= file.bytes.length;
    files.push(file);
  }
  const { text } = instructions;
  if (text === null) throw new Failure(`${main} is not a text file.`, 'Save it as UTF-8.');
  const hash = hashOf(Buffer.from(JSON.stringify(files.map((file) => [file.path, file.hash]))));
  // The YAML parser is loaded on first use, to keep the window's start quick.
  const { parseSkill } = await import('./front-matter.ts');
  return { ...parseSkill(text, basename(folder)), files, hash };
}

async function findInstructions(root: string): Promise<string> {
  if ((await disk.stat(root))?.type !== 'folder') {
    throw new Failure(`There is no folder at ${root}.`, 'A skill is a folder with a SKILL.md in it.');
  }
  const names = (await disk.list(root)).map(({ path }) => path).sort();
  const main = names.find((name) => name.toLowerCase() === 'skill.md');
  if (main) return main;
  throw new Failure(`There is no SKILL.md in ${root}.`, 'A skill is a folder with that file at its top.');
}

async function pathsIn(root: string): Promise<string[]> {
  const paths: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    for (const entry of await disk.list(join(root, folder), { limit: SKILL_LIMITS.files * 3 })) {
      if (LEFT_OUT.has(entry.path)) continue;
      const path = join(folder, entry.path);
      if (/\p{Cc}/u.test(path)) {
        throw new Failure(`The name ${JSON.stringify(path)} has a control character.`, 'Rename it.');
      }
      (entry.type === 'folder' ? folders : paths).push(path);
    }
    if (Math.max(paths.length, folders.length) > SKILL_LIMITS.files) {
      throw new Failure(`The skill has more than ${SKILL_LIMITS.files} files or folders.`, SLIM_DOWN);
    }
  }
  return paths;
}

/** A link to another of the skill's own files is read as a copy of it. */
async function readFile(root: string, path: string, limit: number): Promise<SkillFile> {
  const real = await disk.resolve(join(root, path));
  if (!real.startsWith(`${root}/`)) {
    throw new Failure(`${path} is a link that leads out of the skill’s folder.`, 'Replace it with a copy.');
  }
  const info = await disk.stat(real);
  if (info?.type !== 'file') {
    throw new Failure(
      `${path} is neither a plain file nor a link to one.`,
      'Remove it, or replace it with a copy.',
    );
  }
  if (info.size > limit) {
    const { bytes, instructionBytes } = SKILL_LIMITS;
    throw new Failure(
      `${path} is too large: a skill holds up to ${formatBytes(bytes)}, and its SKILL.md up to ${formatBytes(instructionBytes)}.`,
      SLIM_DOWN,
    );
  }
  const bytes = await disk.read(real, limit);
  const executable = (info.mode & 0o100) !== 0;
  // Loaded on first use, to keep the window's start quick.
  const { readText } = await import('../editor/encoding.ts');
  const text = await readText(bytes, path).then(
    (file) => file.text.toWellFormed().replaceAll('\r\n', '\n'),
    () => null,
  );
  return { path, bytes, text, executable, hash: `${hashOf(bytes)}${executable ? '+x' : ''}` };
}
