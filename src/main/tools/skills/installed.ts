import { randomUUID } from 'node:crypto';
import { basename, dirname, join, resolve } from 'node:path';
import {
  SKILL_LIMITS,
  type SkillConsent,
  type SkillInfo,
  type SkillReview,
  type SkillSource,
} from '../../../shared/library.ts';
import { Failure, messageOf, problemOf } from '../../../shared/problem.ts';
import type { Store } from '../../store/store.ts';
import { mkdir, readdir, rename, rm, writeFile } from '../../util/disk.ts';
import { inTurn } from '../../util/waiting.ts';
import { Approval, reviewOf } from './review.ts';
import { type Snapshot, takeSnapshot } from './snapshot.ts';

export type InstalledSkills = ReturnType<typeof openInstalledSkills>;
export type Offered = Pick<Snapshot, 'name' | 'description' | 'onRequest'>;

/** The installed skills: a folder each under the data folder, and in the store the hash that the person reviewed. */
export function openInstalledSkills(store: Store) {
  const root = join(store.folder, 'skills');
  const approvals = store.documents('skills', Approval);
  const turn = inTurn();
  const approvalOf = async (name: string) => (await approvals.list()).find((one) => one.name === name);

  async function names(): Promise<string[]> {
    const entries = await readdir(root, { withFileTypes: true }).catch(() => []);
    const folders = entries.filter((entry) => !entry.isFile() && !entry.name.startsWith('.'));
    return folders.map(({ name }) => name).sort();
  }

  /** Only a name that is listed becomes a path. */
  async function folderOf(name: string): Promise<string> {
    if ((await names()).includes(name)) return join(root, name);
    throw new Failure(`There is no skill called “${name}”.`, 'Check its name in the list of skills.');
  }

  async function read(source: SkillSource): Promise<Snapshot> {
    if ('name' in source) return { ...(await takeSnapshot(await folderOf(source.name))), name: source.name };
    const path = resolve(source.folder);
    return takeSnapshot(basename(path).toLowerCase() === 'skill.md' ? dirname(path) : path);
  }

  /** The skill, if it is exactly what the person reviewed. */
  async function load(name: string): Promise<Snapshot> {
    const [skill, approval] = await Promise.all([read({ name }).catch(() => null), approvalOf(name)]);
    if (skill && skill.hash === approval?.hash) return skill;
    throw new Failure(
      `The skill “${name}” has been changed or removed since the person reviewed it.`,
      'Go on without it, and tell them.',
    );
  }

  async function describe(name: string, approval: Approval | undefined): Promise<SkillInfo> {
    const folder = join(root, name);
    try {
      const { hash, description, files } = await takeSnapshot(folder);
      const state = !approval ? 'unreviewed' : approval.hash === hash ? 'ready' : 'changed';
      return { name, folder, state, description, files: files.length };
    } catch (error) {
      return { name, folder, state: 'broken', description: '', files: 0, problem: problemOf(error) };
    }
  }

  return {
    load,

    async list(): Promise<SkillInfo[]> {
      const skills: SkillInfo[] = [];
      for (const name of await names()) skills.push(await describe(name, await approvalOf(name)));
      return skills;
    },

    /** All that a model may be told of. */
    async offered(): Promise<Offered[]> {
      const skills: Offered[] = [];
      for (const { name } of await approvals.list()) {
        const skill = await load(name).catch(() => null);
        if (skill) skills.push({ name, description: skill.description, onRequest: skill.onRequest });
      }
      return skills;
    },

    async review(source: SkillSource): Promise<SkillReview> {
      const skill = await read(source);
      const present = (await names()).includes(skill.name);
      const earlier = present ? await approvalOf(skill.name) : undefined;
      return reviewOf(skill, source, earlier, present && 'folder' in source);
    },

    /** Installs from a folder, or passes a skill that is in place already. */
    approve: ({ source, hash }: SkillConsent) =>
      turn(async () => {
        const skill = await read(source);
        if (skill.hash !== hash) {
          throw new Failure('The skill changed while you were reviewing it.', 'Review it again.');
        }
        const { name, files } = skill;
        const others = (await names()).filter((other) => other !== name);
        if (others.length >= SKILL_LIMITS.skills) {
          throw new Failure(`Deskhand holds up to ${SKILL_LIMITS.skills} skills.`, 'Remove one first.');
        }
        if ('folder' in source) await copyInto(root, skill);
        await approvals.put(name, { name, hash, files: files.map((file) => [file.path, file.hash]) });
      }),

    remove: (name: string) =>
      turn(async () => {
        const folder = await folderOf(name);
        await approvals.delete(name);
        await rm(folder, { recursive: true, force: true });
      }),
  };
}

/** The copy is complete before it takes the place of an earlier one. */
async function copyInto(root: string, { name, files }: Snapshot): Promise<void> {
  const draft = join(root, `.${randomUUID()}`);
  try {
    for (const { path, bytes, executable } of files) {
      await mkdir(dirname(join(draft, path)), { recursive: true, mode: 0o700 });
      await writeFile(join(draft, path), bytes, { mode: executable ? 0o700 : 0o600 });
    }
    await rm(join(root, name), { recursive: true, force: true });
    await rename(draft, join(root, name));
  } catch (error) {
    await rm(draft, { recursive: true, force: true }).catch(() => {});
    throw new Failure(
      `The skill could not be copied to ${root} (${messageOf(error)}).`,
      'Check that the disk has room and that the folder is yours.',
    );
  }
}
