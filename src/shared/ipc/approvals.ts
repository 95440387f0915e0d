import { z } from 'zod';
import { NewRule, type Rule } from '../actions/rules.ts';
import { NewSecret, type SecretInfo } from '../secrets.ts';
import type { RegisteredShortcuts } from '../shortcuts.ts';
import { ExistingDisplaySpec } from '../tasks/desktops.ts';
import { takes } from './call.ts';

const Share = z.number().min(0).max(1);

/** The request whose card is in sight and ready for an answer. */
export const ShownRequest = z.object({
  session: z.string(),
  id: z.string(),
  /** Where the card is, in shares of the page's width and height. */
  area: z.object({ x: Share, y: Share, width: Share, height: Share }),
});
export type ShownRequest = z.infer<typeof ShownRequest>;

/** `task` is the title of the task that a rule lasts for, unless that has been deleted. */
export type ListedRule = Rule & { task?: string };

export const approvalCalls = {
  getShortcuts: takes(z.void()).gives<RegisteredShortcuts>(),
  setShownRequest: takes(ShownRequest.nullable()).gives(),

  /** Newest first. */
  listRules: takes(z.void()).gives<ListedRule[]>(),
  addRule: takes(NewRule).gives(),
  removeRule: takes(z.object({ id: z.string() })).gives(),

  listSecrets: takes(z.void()).gives<SecretInfo[]>(),
  saveSecret: takes(NewSecret).gives(),
  removeSecret: takes(z.object({ name: z.string() })).gives(),

  /** The open programs whose controls cannot be read, each with how to restart it. */
  listUnreadablePrograms: takes(ExistingDisplaySpec.pick({ display: true, xauthority: true })).gives<
    { program: string; window: string; fix: string }[]
  >(),
};
