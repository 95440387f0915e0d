import { createInterface } from 'node:readline';
import type { Routine } from '../../shared/routines/routines.ts';
import { readable, stepWords, valueWords } from '../../shared/routines/step-words.ts';
import { indent, shorten, showInvisible } from '../../shared/text.ts';
import { quote } from '../util/quote.ts';
import { UsageError } from './command.ts';
import { print } from './output.ts';

export function pairs(name: string, given: string[] = []): [string, string][] {
  return given.map((pair) => {
    const at = pair.indexOf('=');
    if (at < 1) throw new UsageError(`--${name} must be KEY=VALUE, not “${shorten(pair, 60)}”.`);
    return [pair.slice(0, at), pair.slice(at + 1)];
  });
}

/** The flags that would run a routine where it was recorded. Empty if it needs none. */
export function recordedFlags({ recordedWith }: Routine): string {
  const { display = 'private', network = 'on' } = recordedWith ?? {};
  const flag = (name: string, value: string): string =>
    `--${name} ${showInvisible(/^[\w.,:-]+$/.test(value) ? value : quote(value))}`;
  return [display !== 'private' && flag('display', display), network !== 'on' && flag('network', network)]
    .filter(Boolean)
    .join(' ');
}

export function outline(routine: Routine): string {
  const { name, goal, values, steps, outputs = [] } = routine;
  const lines = steps.flatMap((step, index) => {
    const { title, detail } = stepWords(step);
    const more = detail && !title.includes(detail.replace(/\n$/, '')) ? [indent(detail, '     | ')] : [];
    const when = step.optional ? ` (only if needed: ${showInvisible(step.optional)})` : '';
    return [`${String(index + 1).padStart(3)}. ${title}${when}`, ...more];
  });
  const section = (heading: string, rows: string[]): string[] => (rows.length > 0 ? [heading, ...rows] : []);
  const needs = values.map(
    (value) =>
      `  --set ${value.name}=…  ${valueWords(value)}${value.about ? ` · ${showInvisible(value.about)}` : ''}`,
  );
  const recorded = recordedFlags(routine);
  return [
    name,
    indent(readable(goal), '> '),
    ...lines,
    ...section('Values:', needs),
    ...section(
      'Outputs:',
      outputs.map((output) => `  ${output.name}: ${readable(output.text)}`),
    ),
    ...(recorded ? [`Recorded with ${recorded}`] : []),
  ].join('\n');
}

export async function confirmed(): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  print('Keep this routine? [y/N]');
  for await (const line of createInterface(process.stdin)) return /^y(es)?$/i.test(line.trim());
  return false;
}
