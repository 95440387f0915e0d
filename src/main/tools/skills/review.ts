import { z } from 'zod';
import type { ReviewedFile, SkillReview, SkillSource } from '../../../shared/library.ts';
import { Hash } from '../../../shared/pictures.ts';
import { type Snapshot, textOf } from './snapshot.ts';

/** What the person said yes to. */
export const Approval = z.object({
  name: z.string(),
  hash: Hash,
  files: z.array(z.tuple([z.string().describe('path'), z.string().describe('hash')])),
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
    const { path, bytes, executable, hash } = file;
    const shown = { path, bytes: bytes.length, executable, text: textOf(file) };
    if (!earlier || before.get(path) === hash) return shown;
    return { ...shown, change: before.has(path) ? 'changed' : 'new' };
  });
  const gone = [...before.keys()].filter((path) => !files.some((file) => file.path === path));
  const unreadable = files.filter(({ text }) => text === null).map(({ path }) => path);
  const ignored = skill.ignored.map((key) => `“${key}”`);
  const cautions = [
    replaces && `It replaces the installed skill “${skill.name}”.`,
    gone.length > 0 && `Removed since your last review: ${listed(gone)}.`,
    unreadable.length > 0 && `Not text, so you cannot check it here: ${listed(unreadable)}.`,
    ignored.length > 0 && `Deskhand ignores its ${listed(ignored)}: a skill cannot give itself permissions.`,
  ].filter((caution) => caution !== false);
  return { source, hash: skill.hash, name: skill.name, description: skill.description, files, cautions };
}
