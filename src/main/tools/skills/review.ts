import { z } from 'zod';
import { type ReviewedFile, type SkillReview, type SkillSource, unhidden } from '../../../shared/library.ts';
import { Hash } from '../../../shared/pictures.ts';
import type { Snapshot } from './snapshot.ts';

/** What the person said yes to. */
export const Approval = z.object({
  name: z.string(),
  hash: Hash,
  /** Each file's path and hash. */
  files: z.array(z.tuple([z.string(), z.string()])),
});
export type Approval = z.infer<typeof Approval>;

const listed = (items: string[]): string => new Intl.ListFormat('en-GB').format(items);

/** Everything that the person sees before saying yes. */
export function reviewOf(
  skill: Snapshot,
  source: SkillSource,
  earlier: Approval | undefined,
  replaces: boolean,
): SkillReview {
  const before = new Map(earlier?.files);
  const files = skill.files.map((file): ReviewedFile => {
    const { path, bytes, executable, hash, text } = file;
    const shown = { path, bytes: bytes.length, executable, text };
    if (!earlier || before.get(path) === hash) return shown;
    return { ...shown, change: before.has(path) ? 'changed' : 'new' };
  });
  const gone = [...before.keys()].filter((path) => !files.some((file) => file.path === path));
  const different = files.filter(({ change }) => change).map(({ path }) => path);
  const unreadable = files.filter(({ text }) => text === null).map(({ path }) => path);
  const hiding = files.filter(({ text }) => text && unhidden(text) !== text).map(({ path }) => path);
  const ignored = skill.ignored.map((key) => `“${key}”`);
  const cautions = [
    replaces && `It replaces the installed skill “${skill.name}”.`,
    different.length > 0 && `New or changed since your last review: ${listed(different)}.`,
    gone.length > 0 && `Removed since your last review: ${listed(gone)}.`,
    unreadable.length > 0 && `Not text, so you cannot check it here: ${listed(unreadable)}.`,
    hiding.length > 0 &&
      `There are invisible characters, spelled out here like ⟨U+200B⟩, in ${listed(hiding)}.`,
    ignored.length > 0 && `Deskhand ignores its ${listed(ignored)}: a skill cannot give itself permissions.`,
  ].filter((caution) => caution !== false);
  const { hash, name, description } = skill;
  return {
    source,
    hash,
    name,
    description,
    ready: 'name' in source && earlier?.hash === hash,
    files,
    cautions,
  };
}
