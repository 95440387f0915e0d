import { z } from 'zod';
import { Listed } from '../../shared/actions/actions.ts';
import { Gesture, type RoutineStep, type StepOf } from '../../shared/routines/routines.ts';
import type { EventOf } from '../../shared/sessions/events.ts';
import { isComputerAction, readRequest } from '../tools/computer/requests.ts';
import {
  type AnchorParts,
  anchorAt,
  bareAnchor,
  isUnreadableDialog,
  middleOf,
  type View,
} from './anchors.ts';
import { EDITOR } from './calls.ts';

type Proposed = EventOf<'step_proposed'>;

/** A step that was done, with what led up to it. */
export interface DoneStep {
  proposed: Proposed;
  finished: EventOf<'step_finished'>;
  view?: View;
  /** The routine's step before it. */
  previous?: RoutineStep;
}

const text = z.string().optional().catch(undefined);
const number = z.number().optional().catch(undefined);
const flag = z.boolean().optional().catch(undefined);
/** The fields of the tools that have kinds of step of their own. Each call has passed its own tool's check already. */
const Input = z.object({
  ...{ command: text, path: text, file_text: text, content: text, old_str: text, new_str: text },
  ...{ insert_text: text, url: text, selector: text, text, action: text },
  ...{ insert_line: number, timeout: number, duration: number, index: number, restart: flag, clear: flag },
  how: z.enum(['double', 'right']).optional().catch(undefined),
});
const Refs = z.object({ listed: Listed.optional(), listedTo: Listed.optional() });
const fieldsOf = (input: unknown) => Input.parse(input ?? {});
/** A shell's way of saying that there was no such program, which makes the command a failure. */
const NOT_RUN = [126, 127];
/** These only read, though they have a row in the approval switch. */
const READERS = [
  'browser_get_content',
  'browser_list_tabs',
  'browser_screenshot',
  'search_memory',
  'use_skill',
];

/** Gives undefined for a step that a replay could not check. */
async function computerStep(
  parts: AnchorParts,
  done: DoneStep,
  id: string,
): Promise<RoutineStep | undefined> {
  const {
    proposed: {
      tool,
      input,
      description: { effect, mark },
    },
    view,
    previous,
  } = done;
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
  if (unseen) return undefined;
  const scroll =
    request.action === 'scroll' ? { direction: request.scroll_direction, amount: request.scroll_amount } : {};
  const held = effect.held.join('+') || undefined;
  return { type: 'pointer', id, gesture: Gesture.parse(request.action), target, to, held, ...scroll };
}

function editorStep({ input: given, description }: Proposed, id: string): RoutineStep | undefined {
  const { command, path = '', ...input } = fieldsOf(given);
  if (command === 'view') return undefined;
  if (command === 'undo_edit') return { type: 'undo', id, path };
  if (command === 'create') return { type: 'write', id, path, text: input.file_text ?? '', create: true };
  const text = input.insert_text ?? input.new_str ?? '';
  if (command === 'str_replace') return { type: 'replace', id, path, old: input.old_str ?? '', text };
  return { type: 'insert', id, path, line: input.insert_line ?? 0, after: description.subject, text };
}

function pageStep({ proposed, finished: { view } }: DoneStep, id: string): RoutineStep | undefined {
  const { effect, listed } = proposed.description;
  if (!('target' in effect)) return undefined;
  const { selector, text, clear, how } = fieldsOf(proposed.input);
  const target = bareAnchor(effect.target);
  const where = listed === undefined ? { selector } : { listed: listed ?? undefined };
  if (effect.type !== 'text')
    return {
      type: 'page_click',
      id,
      ...where,
      text: text ?? (listed === null ? target.name : undefined),
      ...(how && { how }),
      target,
    };
  const field = listed === null ? { listed: { kind: 'field', name: target.name } } : where;
  const garbled = view?.type === 'page' && view.garbled;
  return { type: 'page_type', id, ...field, text: effect.text, clear, ...(garbled && { garbled }), target };
}

/** Gives undefined if it is not known what one of the call's refs stood for. */
function pageCall({ tool, input, description }: Proposed, id: string): RoutineStep | undefined {
  const { effect } = description;
  const refs = Refs.safeParse(description).data;
  if (!refs || !('target' in effect)) return undefined;
  const { selector, to, ...rest } = input as StepOf<'page_call'>['input'];
  const drop = effect.type === 'pointer' ? effect.dropTarget : undefined;
  return {
    ...{
      type: 'page_call',
      id,
      tool,
      ...refs,
      target: bareAnchor(effect.target),
      to: drop && bareAnchor(drop),
    },
    input: { ...rest, ...(selector && !refs.listed && { selector }), ...(to && !refs.listedTo && { to }) },
  };
}

/** Gives undefined for a step that only looked, or that turned out to have failed. */
export async function transcribe(
  parts: AnchorParts,
  done: DoneStep,
  id: string,
): Promise<RoutineStep | undefined> {
  const {
    proposed,
    finished: { view },
  } = done;
  const {
    tool,
    description: { kind, effect, subject, summary },
  } = proposed;
  const input = fieldsOf(proposed.input);
  const path = input.path ?? '';
  const byClaude = {
    type: 'ask',
    id,
    instruction: `When this was recorded, the step was: ${summary}.`,
  } as const;
  if (tool === 'wait' || (tool === 'computer' && input.action === 'wait'))
    return { type: 'wait', id, seconds: input.duration ?? 0 };
  if (kind === 'look' || READERS.includes(tool)) return undefined;
  if (tool === 'computer' || isComputerAction(tool)) return (await computerStep(parts, done, id)) ?? byClaude;
  switch (tool) {
    case 'bash':
    case 'run_shell': {
      if (effect.type !== 'command')
        return { type: 'command', id, command: 'true', exitCode: 0, restart: true };
      const exitCode = view?.type === 'terminal' ? view.exitCode : null;
      if (exitCode === null || NOT_RUN.includes(exitCode)) return undefined;
      const how =
        tool === 'run_shell'
          ? { shell: effect.shell, folder: effect.cwd, seconds: input.timeout, desktop: effect.desktop }
          : { restart: input.restart };
      return { type: 'command', id, command: effect.command, exitCode, ...how };
    }
    case 'write_file':
      return { type: 'write', id, path, text: input.content ?? '' };
    case 'undo_edit':
      return { type: 'undo', id, path };
    case EDITOR:
      return editorStep(proposed, id);
    case 'browser_navigate':
    case 'browser_new_tab':
      if (view?.type === 'page' && view.errorStatus) return undefined;
      return {
        type: 'open',
        id,
        url: input.url || 'about:blank',
        newTab: tool === 'browser_new_tab' || undefined,
      };
    case 'browser_switch_tab':
    case 'browser_close_tab': {
      const verb = tool === 'browser_close_tab' ? 'close' : 'switch';
      return { type: 'tab', id, verb, index: input.index, title: subject ?? '' };
    }
    case 'browser_click':
    case 'browser_type':
      return pageStep(done, id) ?? byClaude;
    default:
      if ('target' in effect && view?.type === 'page') return pageCall(proposed, id) ?? byClaude;
      if (tool === 'window' && effect.type === 'pointer')
        return { type: 'pointer', id, gesture: 'left_click', target: middleOf(effect.target) };
      // Its input says where on the screen to act, and only Claude can tell where that is on another day.
      if ('target' in effect && effect.type !== 'window') return byClaude;
      return { type: 'call', id, tool, input: proposed.input as StepOf<'call'>['input'], subject };
  }
}
