import { z } from 'zod';
import {
  Memory,
  type ShownMemory,
  SkillConsent,
  type SkillInfo,
  type SkillReview,
  SkillSource,
} from '../library.ts';
import { takes } from './call.ts';

export const libraryCalls = {
  /** Newest first: all of them, or those that one session wrote. */
  listMemories: takes(z.object({ session: z.string().optional() })).gives<ShownMemory[]>(),
  /** In the person's own words, so it needs no accepting. */
  addMemory: takes(Memory.pick({ content: true, type: true })).gives(),
  acceptMemory: takes(Memory.pick({ id: true })).gives(),
  editMemory: takes(Memory.pick({ id: true, content: true, type: true })).gives(),
  forgetMemory: takes(Memory.pick({ id: true })).gives(),

  listSkills: takes(z.void()).gives<SkillInfo[]>(),
  reviewSkill: takes(SkillSource).gives<SkillReview>(),
  /** Fails if the skill is no longer what the review showed. */
  approveSkill: takes(SkillConsent).gives(),
  removeSkill: takes(z.object({ name: z.string() })).gives(),
};
