import { z } from 'zod';
import { Risk } from './verdicts.ts';

const Name = z.string().trim().min(1, 'it is empty').max(1000);
/** Where a rule holds. A part that is left out does not narrow it. */
const where = { program: Name.optional(), site: Name.optional() };

export const RuleMatch = z.discriminatedUnion('type', [
  /** Words of a command, where `*` stands for any further ones. */
  z.object({ type: z.literal('command'), pattern: Name }),
  /** Pressing the control with this name. */
  z.object({ type: z.literal('control'), name: Name, dialog: z.string().optional(), ...where }),
  /** A chord such as `ctrl+s`; with `name`, only while that control has the focus. */
  z.object({ type: z.literal('keys'), chord: Name, name: z.string().optional(), ...where }),
  /** Any input to a program. As an allowance it covers only what Deskhand cannot read there. */
  z.object({ type: z.literal('program'), program: Name }),
  /** Any input to a site or its subdomains, and going there. */
  z.object({ type: z.literal('site'), site: Name }),
  /** A file, or everything in a folder. */
  z.object({ type: z.literal('path'), path: Name }),
  /** A connector's tool. An allowance holds only for the `version` that it was given for. */
  z.object({ type: z.literal('tool'), connector: Name, tool: z.string(), version: z.string().optional() }),
]);
export type RuleMatch = z.infer<typeof RuleMatch>;

export const Rule = z.object({
  id: z.string(),
  decision: z.enum(['allow', 'ask', 'block']),
  match: RuleMatch,
  /** An allowance covers only the risks that the person saw when they gave it. */
  risks: z.array(Risk).optional(),
  /** Set for a rule that lasts for one task. */
  session: z.string().optional(),
  createdAt: z.number(),
});
export type Rule = z.infer<typeof Rule>;

/** Allowances come only from answers to a request, which keeps them narrow. */
export const NewRule = z.object({ decision: z.enum(['ask', 'block']), match: RuleMatch });
export type NewRule = z.infer<typeof NewRule>;
