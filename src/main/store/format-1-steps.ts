import type { Listed } from '../../shared/actions/actions.ts';
import type { BodyOf } from '../../shared/sessions/events.ts';
import type { Database } from './database.ts';

// Format 1 held some facts of a step only in its words. The patterns here are that release's, and never change.

const CONTROL = /\[e(\d+) ([\w-]+)(?: "(.*?)")?(?=\]| [=(/a-z]).*?\](?= |$)/g;

function controlsIn(text: string) {
  let above = '';
  return text.split('\n').flatMap((line) => {
    const words = (link: (ref: string) => boolean): string =>
      line
        .replace(CONTROL, (_, ref, kind, name = '') => (kind === 'link' && link(ref) ? name : ''))
        .replace(/^ in “(.*)”$/, '$1')
        .replace(/[|#\s]+/g, ' ')
        .trim();
    const controls = [...line.matchAll(CONTROL)].map(([, ref, kind = '', name = '']) => {
      const row = (words((other) => other !== ref) || above).replaceAll(name, '').replace(/\s+/g, ' ').trim();
      return { ref, kind, name, row, ofRow: line.includes(' | ') && /^(button|checkbox)$/.test(kind) };
    });
    above = words(() => false) || above;
    return controls;
  });
}

function listedAs(selector: unknown, results: readonly string[]): Listed | null | undefined {
  const ref = /^\[?e(\d+)(?:\]| .*\])?$/.exec(String(selector).trim())?.[1];
  if (!ref) return undefined;
  const controls = controlsIn(results.findLast((result) => result.includes(`[e${ref} `)) ?? '');
  const own = controls.find((control) => control.ref === ref);
  if (!own) return null;
  const { kind, name, row, ofRow } = own;
  const hasTwins = controls.some((other) => other.ref !== ref && other.kind === kind && other.name === name);
  return { kind, name, row: ((hasTwins || ofRow) && row) || undefined };
}

function lineAbove(diff: string): string | undefined {
  const lines = diff.slice(diff.indexOf('\n@@') + 1).split('\n');
  const above = lines[lines.findIndex((line) => /^[+-]/.test(line)) - 1];
  return above?.startsWith(' ') ? above.slice(1) : undefined;
}

function completeProposal(proposed: BodyOf<'step_proposed'>, results: readonly string[]): void {
  const { call, tool, description } = proposed;
  const input: { selector?: unknown; command?: unknown } = Object(proposed.input);
  const index = /^routine-(\d+)-/.exec(call)?.[1];
  if (index) proposed.routineStep = Number(index);
  if (/^browser_(click|type)$/.test(tool) && !('listed' in description))
    description.listed = listedAs(input.selector, results);
  if (/^browser_(switch|close)_tab$/.test(tool))
    description.subject ??= /“(.*)”/s.exec(description.title)?.[1];
  if (input.command === 'insert' && description.diff) description.subject ??= lineAbove(description.diff);
  if (tool === 'add_memory') description.once = true;
}

function completeResult({ result, view }: BodyOf<'step_finished'>, results: string[]): void {
  const text = result.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');
  const status = /^The site answered with status (\d+)/.exec(text)?.[1];
  if (status && view?.type === 'page') view.errorStatus = Number(status);
  results.push(text);
}

function complete(type: string, body: string, results: string[]): string {
  try {
    const event = JSON.parse(body);
    if (type === 'step_proposed') completeProposal(event, results);
    else completeResult(event, results);
    return JSON.stringify(event);
  } catch {
    // A row that cannot be read stays as it is, and must not keep the others from opening.
    return body;
  }
}

/** Adds those facts to the stored steps that lack them. Nothing is taken away or reworded. */
export function addStepFacts(database: Database): void {
  for (const { number } of database.all<{ number: number }>('SELECT number FROM sessions')) {
    const results: string[] = [];
    const rows = database.all<{ id: number; type: string; body: string }>(
      `SELECT id, type, body FROM events
       WHERE session = ? AND type IN ('step_proposed', 'step_finished') ORDER BY seq`,
      number,
    );
    for (const { id, type, body } of rows) {
      const completed = complete(type, body, results);
      if (completed !== body) database.run('UPDATE events SET body = ? WHERE id = ?', completed, id);
    }
  }
}
