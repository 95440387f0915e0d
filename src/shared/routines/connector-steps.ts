import type { Routine } from './routines.ts';

/** The one tool through which the model, or a routine, calls any connector's. */
export const CONNECTOR_TOOL = 'use_connector';

/** The connectors that a routine's steps call. A run of it has these, besides any that are chosen for the run. */
export function connectorsOf({ steps }: Pick<Routine, 'steps'>): string[] {
  const calls = steps.flatMap((step) => (step.type === 'call' && step.tool === CONNECTOR_TOOL ? step : []));
  return [...new Set(calls.map(({ input }) => String(input.connector)))];
}

/** Which connector and tool a step calls is never a value. Every text in its arguments is data, whatever its name. */
export function mapArguments<Input extends { arguments?: unknown }>(
  input: Input,
  change: (text: string) => string,
): Input {
  const json = JSON.stringify(input.arguments ?? {});
  return {
    ...input,
    arguments: JSON.parse(json, (_, value) => (typeof value === 'string' ? change(value) : value)),
  };
}
