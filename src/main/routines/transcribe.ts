import { z } from 'zod';
import { Gesture, type Listed, type RoutineStep } from '../../shared/routines/routines.ts';
import type { EventOf } from '../../shared/sessions/events.ts';
import { readRequest } from '../tools/computer/requests.ts';
import { withoutNulls } from '../tools/shell/input.ts';
import { type AnchorParts, anchorAt, bareAnchor, isUnreadableDialog, type View } from './anchors.ts';
import { EDITOR, lineAbove, tabTitle } from './calls.ts';
import { controlsListedIn, rowWords } from './listing.ts';
import { errorStatusIn } from './progress.ts';

/** A step that was done, with what led up to it. */
export interface Deed {
  proposed: EventOf<'step_proposed'>;
  finished: EventOf<'step_finished'>;
  view?: View;
  /** What Claude had been told by each earlier step. */
  results: readonly string[];
  /** The routine's step before it. */
  previous?: RoutineStep;
}

const text = z.string().optional().catch(undefined);
const number = z.number().optional().catch(undefined);
const flag = z.boolean().optional().catch(undefined);
/** The fields of all the other tools. Each call has passed its own tool's check already. */
const Input = z.object({
  ...{ command: text, path: text, file_text: text, content: text, old_str: text, new_str: text },
  ...{ insert_text: text, url: text, selector: text, text, action: text },
  ...{ insert_line: number, timeout: number, index: number, restart: flag, clear: flag },
});
/** A shell's way of saying that there was no such program, which makes the command a failure. */
const NOT_RUN = [126, 127];

async function computerStep(parts: AnchorParts, deed: Deed, id: string): Promise<RoutineStep | undefined> {
  const {
    proposed: {
      tool,
      input,
      description: { effect, mark },
    },
    view,
    previous,
  } = deed;
  const request = readRequest({
    id,
    name: tool,
    input,
    toolset: tool === 'computer' ? undefined : 'computer',
  });
  if (!request || !('target' in effect)) return undefined;
  if (effect.type !== 'pointer') {
    // Once something is typed into a dialog, it no longer looks the same from run to run.
    const isNew = !(previous && 'target' in previous && previous.target.window === effect.target.window);
    const byLooks = view && isNew && isUnreadableDialog(effect.target);
    const target = byLooks ? await anchorAt(parts, effect.target, view) : bareAnchor(effect.target);
    if (request.action === 'type') return { type: 'type', id, text: request.text, target };
    if (request.action === 'hold_key')
      return { type: 'key', id, keys: request.text, seconds: request.duration, target };
    return request.action === 'key'
      ? { type: 'key', id, keys: request.text, repeat: request.repeat ?? undefined, target }
      : undefined;
  }
  if (!view || !mark || mark.type === 'area') return undefined;
  const target = await anchorAt(parts, effect.target, view, mark.type === 'drag' ? mark.from : mark.at);
  const to =
    mark.type === 'drag' && effect.dropTarget
      ? await anchorAt(parts, effect.dropTarget, view, mark.to)
      : undefined;
  const unseen = [target, to].some(
    (each) => each && !each.readable && each.place !== 'terminal' && !each.appearance,
  );
  // With neither a name nor a picture, there would be nothing to check.
  if (unseen)
    return {
      type: 'ask',
      id,
      instruction: `When this was recorded, the step was: ${deed.proposed.description.summary}.`,
    };
  const scroll =
    request.action === 'scroll' ? { direction: request.scroll_direction, amount: request.scroll_amount } : {};
  const held = effect.held.join('+') || undefined;
  return { type: 'pointer', id, gesture: Gesture.parse(request.action), target, to, held, ...scroll };
}

/** What a ref stood for when Claude was given it. */
function listedAs(selector: string | undefined, results: readonly string[]): Listed | undefined | null {
  const ref = /^\[?(e\d+)(?:\]| .*\])?$/.exec(selector?.trim() ?? '')?.[1];
  if (!ref) return undefined;
  const controls = controlsListedIn(results.findLast((result) => result.includes(`[${ref} `)) ?? '');
  const own = controls.find((control) => control.ref === ref);
  if (!own) return null;
  const { kind, name, row } = own;
  // A table's only row has no twin today, but its button still belongs to that row alone.
  const isRowAction = own.inTable && (kind === 'button' || kind === 'checkbox');
  const hasTwins = controls.some((other) => other.ref !== ref && other.kind === kind && other.name === name);
  return { kind, name, row: ((hasTwins || isRowAction) && rowWords(row, name)) || undefined };
}

/** Gives undefined for what a routine leaves out: looks, memory, skills and Deskhand's own bookkeeping. */
export async function transcribe(
  parts: AnchorParts,
  deed: Deed,
  id: string,
): Promise<RoutineStep | undefined> {
  const { proposed, finished, results } = deed;
  const { kind, effect, title, diff } = proposed.description;
  const { tool } = proposed;
  const input = Input.parse(withoutNulls(proposed.input) ?? {});
  if (tool === 'wait' || (tool === 'computer' && input.action === 'wait'))
    return { type: 'wait', id, seconds: z.object({ duration: z.number() }).parse(proposed.input).duration };
  if (kind === 'look' || kind === 'memory' || kind === 'skills') return undefined;
  if (effect.type === 'command') {
    const exitCode = finished.view?.type === 'terminal' ? finished.view.exitCode : null;
    if (exitCode === null || NOT_RUN.includes(exitCode)) return undefined;
    const how =
      tool === 'run_shell'
        ? { shell: effect.shell, folder: effect.cwd, seconds: input.timeout }
        : { restart: input.restart };
    return { type: 'command', id, command: effect.command, exitCode, ...how };
  }
  if (tool === 'bash') return { type: 'command', id, command: 'true', exitCode: 0, restart: true };
  if (kind === 'files') {
    const { path = '', command } = input;
    if (tool === 'write_file') return { type: 'write', id, path, text: input.content ?? '' };
    if (tool === 'undo_edit' || command === 'undo_edit') return { type: 'undo', id, path };
    if (tool !== EDITOR || command === 'view') return undefined;
    if (command === 'create') return { type: 'write', id, path, text: input.file_text ?? '', create: true };
    const added = input.insert_text ?? input.new_str ?? '';
    if (command === 'str_replace')
      return { type: 'replace', id, path, old: input.old_str ?? '', text: added };
    return { type: 'insert', id, path, line: input.insert_line ?? 0, after: lineAbove(diff), text: added };
  }
  if (kind !== 'browser') return computerStep(parts, deed, id);
  if (tool === 'browser_navigate' || tool === 'browser_new_tab') {
    const newTab = tool === 'browser_new_tab' || undefined;
    return errorStatusIn(finished)
      ? undefined
      : { type: 'open', id, url: input.url || 'about:blank', newTab };
  }
  if (tool === 'browser_switch_tab' || tool === 'browser_close_tab') {
    const verb = tool === 'browser_close_tab' ? 'close' : 'switch';
    return { type: 'tab', id, verb, index: input.index, title: tabTitle(title) };
  }
  if (!('target' in effect)) return undefined;
  const target = bareAnchor(effect.target);
  const listed = listedAs(input.selector, results);
  const where = listed === undefined ? { selector: input.selector } : { listed: listed ?? undefined };
  if (effect.type !== 'text')
    return {
      type: 'page_click',
      id,
      ...where,
      text: input.text ?? (listed === null ? target.name : undefined),
      target,
    };
  const field = listed === null ? { listed: { kind: 'field', name: target.name } } : where;
  return { type: 'page_type', id, ...field, text: effect.text, clear: input.clear, target };
}
