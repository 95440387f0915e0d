import { z } from 'zod';
import { Hash } from './pictures.ts';
import type { Problem } from './problem.ts';
import { formatBytes, showInvisible } from './text.ts';

export const MEMORY_LIMITS = { characters: 500, total: 1000, waitingPerSession: 10 } as const;

export const MemoryType = z.enum(['preference', 'pattern', 'lesson', 'fact']);
export type MemoryType = z.infer<typeof MemoryType>;

export const Memory = z.object({
  id: z.string(),
  /** One line. */
  content: z.string(),
  type: MemoryType,
  /** From 0 to 1. */
  importance: z.number(),
  /** The session that wrote it. Empty when the person did. */
  session: z.string(),
  createdAt: z.number(),
  /** Until the person accepts it, it reaches no prompt and no search result. */
  accepted: z.boolean(),
  /** True once the person has changed its words. */
  edited: z.boolean(),
});
export type Memory = z.infer<typeof Memory>;

export interface ShownMemory extends Memory {
  /** Null when the session has been deleted. */
  sessionTitle: string | null;
}

export const SKILL_LIMITS = {
  skills: 100,
  files: 200,
  bytes: 10_000_000,
  instructionBytes: 100_000,
  descriptionCharacters: 1024,
} as const;

/** `unreviewed` was put in the skills folder by hand. Only a `ready` skill is offered to the model. */
export type SkillState = 'ready' | 'changed' | 'unreviewed' | 'broken';

export interface SkillInfo {
  /** The name of its folder. */
  name: string;
  folder: string;
  state: SkillState;
  description: string;
  files: number;
  /** Why it is broken. */
  problem?: Problem;
}

/** A folder to install from, or a skill that is already in the skills folder. */
export const SkillSource = z.union([
  z.strictObject({ folder: z.string().min(1) }),
  z.strictObject({ name: z.string().min(1) }),
]);
export type SkillSource = z.infer<typeof SkillSource>;

/** The person's yes to exactly the content that they were shown. */
export const SkillConsent = z.object({ source: SkillSource, hash: Hash });
export type SkillConsent = z.infer<typeof SkillConsent>;

export interface ReviewedFile {
  path: string;
  bytes: number;
  executable: boolean;
  /** All of it; null when it is not text. */
  text: string | null;
  /** Since the last review of a skill with this name. */
  change?: 'new' | 'changed';
}

export interface SkillReview extends SkillConsent {
  name: string;
  description: string;
  /** It is installed and has been passed just as it is, so there is nothing to decide. */
  ready: boolean;
  /** The instructions come first. */
  files: ReviewedFile[];
  /** What the person should know before saying yes, as sentences. */
  cautions: string[];
}

/** One invisible character where spelling needs it: in an emoji, between Persian letters, or as a space. */
const SPELLING =
  /((?<=\p{Extended_Pictographic})\ufe0f|(?<=\p{Extended_Pictographic}\ufe0f?)\u200d(?=\p{Extended_Pictographic})|(?<=\p{Script=Arabic})\u200c(?=\p{Script=Arabic})|[\u00a0\u3000])/u;

/** Text for the person to judge: whatever the model could read in it and they could not is spelled out. */
export function unhidden(text: string): string {
  return text
    .split(SPELLING)
    .map((part, index) => (index % 2 ? part : showInvisible(part)))
    .join('');
}

export function fileFacts({ bytes, executable }: ReviewedFile): string {
  return `${formatBytes(bytes)}${executable ? ' · executable' : ''}`;
}
