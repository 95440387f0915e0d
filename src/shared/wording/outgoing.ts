import type { Outgoing } from '../actions/verdicts.ts';

/** A field's further lines are set in, so that none can pass for another field. */
export function outgoingText({ method, url, fields }: Outgoing): string {
  return [
    `${method} ${url}`,
    ...fields.map(({ name, value }) => `  ${name}: ${value.replaceAll('\n', '\n    ')}`),
  ].join('\n');
}
