import { z } from 'zod';

export const Risk = z.enum([
  'sends',
  'publishes',
  'pays',
  'deletes',
  'overwrites',
  'installs',
  'consents',
  'account',
  'credential',
  'unknown',
]);
export type Risk = z.infer<typeof Risk>;

/** One reason why an action is risky. */
export const Finding = z.object({
  risk: Risk,
  /** A full sentence for the card. */
  reason: z.string(),
  /** It says only that the field takes a credential, whatever is put there. */
  ofField: z.boolean().optional(),
  /** The risky part of the action's text, as UTF-16 offsets. */
  span: z.object({ start: z.int(), end: z.int() }).optional(),
  /** The real path of the file that it is about. */
  path: z.string().optional(),
  /**
   * Set when nothing is known to be risky, and the reviewer may settle it. It says what is unknown: a control, the
   * answer to a dialog, an address, a request or a script. Only a control's effect can wait in a held request.
   */
  doubt: z.enum(['control', 'dialog', 'address', 'request', 'script']).optional(),
});
export type Finding = z.infer<typeof Finding>;
export type Span = NonNullable<Finding['span']>;

/** The first finding of another risk, place or file than any of those known. */
export function findingNotIn(findings: readonly Finding[], known: readonly Finding[]): Finding | undefined {
  const keyOf = ({ risk, span, path }: Finding): string =>
    JSON.stringify([risk, span?.start, span?.end, path]);
  return findings.find((finding) => !known.some((each) => keyOf(each) === keyOf(finding)));
}

export function risksIn(findings: readonly Finding[]): Risk[] {
  return [...new Set(findings.map(({ risk }) => risk))];
}

/** A request or a WebSocket message of a page's, with secrets taken out. */
export const Outgoing = z.object({
  /** An HTTP method, or "WebSocket". */
  method: z.string(),
  /** Without its query, which is among the fields. */
  url: z.string(),
  fields: z.array(z.object({ name: z.string(), value: z.string() })),
});
export type Outgoing = z.infer<typeof Outgoing>;

/** Who or what let a step run, or kept it from running. */
export const Authority = z.object({
  by: z.enum(['person', 'mode', 'judge', 'reviewer', 'rule', 'guard']),
  /** In words: "You approved it", "Only reads". */
  reason: z.string(),
  /** What was risky about a step that ran or was blocked without asking. */
  risks: z.array(Risk).optional(),
});
export type Authority = z.infer<typeof Authority>;

/** For how long an approval is remembered. */
export const Scope = z.enum(['task', 'batch', 'always']);

/** The person's answer to one approval request. */
export const Answer = z.object({
  id: z.string(),
  decision: z.enum(['approve', 'deny']),
  /** For the model. */
  note: z.string().max(10_000).optional(),
  /** With an approval: the text or command to use in place of the model's. */
  text: z.string().max(1_000_000).optional(),
  /** With an approval: also allow what the request's `offer` describes. */
  remember: Scope.optional(),
  /** With an approval of staged changes: the ids of those to apply. Without it, all but the conflicts are. */
  keep: z.array(z.string()).max(1000).optional(),
});
export type Answer = z.infer<typeof Answer>;

/** Worst first. */
export const RISK_ORDER: readonly Risk[] = [
  'pays',
  'deletes',
  'credential',
  'account',
  'installs',
  'publishes',
  'sends',
  'overwrites',
  'consents',
  'unknown',
];
