import { homedir } from 'node:os';
import { posix } from 'node:path';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import type { Effect, Target } from '../../../shared/actions/effects.ts';
import { risksIn } from '../../../shared/actions/verdicts.ts';
import {
  type Act,
  type Anchor,
  isAct,
  type Routine,
  type StepOf,
} from '../../../shared/routines/routines.ts';
import type { SecretInfo } from '../../../shared/secrets.ts';
import { secretNamesIn } from '../../../shared/secrets.ts';
import { assess, type Facts } from '../../approval/assess.ts';
import { advanceHistory, EMPTY_HISTORY } from '../../approval/desktop/judge-input.ts';
import type { Surroundings } from '../../approval/paths.ts';
import { parseChord } from '../../screen/x11/key-names.ts';
import { existsSync } from '../../util/disk.ts';
import { realPath } from '../../util/folders.ts';
import { isInside } from '../../util/paths.ts';
import { filledIn } from '../briefs.ts';
import { callFor } from '../calls.ts';
import { fileNames } from '../file-values.ts';
import { Slots } from '../slots.ts';
import { merged, originOf } from './allowances.ts';
import type { Allowance, Place } from './stored.ts';

/** What only later rows would do asks when its turn comes. */
const MOST_ROWS = 2000;
const ROWS_AT_ONCE = 20;
const GESTURES = {
  left_click_drag: 'drag',
  mouse_move: 'move',
  left_mouse_down: 'press',
  left_mouse_up: 'release',
  scroll: 'scroll',
} as const;

/** A routine keeps no form, so the fields that it has typed into on that page stand for one. */
function targetOf({ size, offset, appearance, ...anchor }: Anchor, typed: readonly Anchor[]): Target {
  const own = typed.filter(({ url, dialog }) => url && url === anchor.url && dialog === anchor.dialog);
  const password = own.some(({ role }) => role === 'password text');
  return own.length > 0 ? { ...anchor, form: { fields: own.map(({ name }) => name), password } } : anchor;
}

const onlyLooks = ({ tool, input }: StepOf<'call'>): boolean =>
  tool === 'window' ? input.action !== 'close' : /^browser_(wait|go)$/.test(tool);

/** What a step would do, as far as the routine tells. `input` is its call's. */
function effectOf(step: Act, input: Record<string, string>, typed: readonly Anchor[], cwd: string): Effect {
  const click = {
    type: 'pointer',
    gesture: 'click',
    button: 'left',
    count: 1,
    held: [] as string[],
  } as const;
  switch (step.type) {
    case 'pointer': {
      const { gesture, target, to, held } = step;
      return {
        ...click,
        gesture: GESTURES[gesture as keyof typeof GESTURES] ?? 'click',
        button: gesture === 'right_click' ? 'right' : gesture === 'middle_click' ? 'middle' : 'left',
        count: gesture === 'double_click' ? 2 : gesture === 'triple_click' ? 3 : 1,
        held: held?.split('+') ?? [],
        target: targetOf(target, typed),
        dropTarget: to && targetOf(to, typed),
      };
    }
    case 'page_click':
      return {
        ...click,
        button: step.how === 'right' ? 'right' : 'left',
        count: step.how === 'double' ? 2 : 1,
        target: targetOf(step.target, typed),
      };
    case 'page_call': {
      const target = targetOf(step.target, typed);
      if (step.tool === 'browser_press')
        return { type: 'keys', chord: parseChord(input.keys ?? ''), repeat: 1, target };
      if (step.tool === 'browser_attach') return { type: 'attach', files: [], target };
      if (step.to) return { ...click, gesture: 'drag', target, dropTarget: targetOf(step.to, typed) };
      if (/_(hover|scroll)$/.test(step.tool)) return { ...click, gesture: 'move', target };
      return { type: 'script', source: input.script ?? '', target };
    }
    case 'type':
    case 'page_type':
      return { type: 'text', text: input.text ?? '', target: targetOf(step.target, typed) };
    case 'key': {
      const target = targetOf(step.target, typed);
      return { type: 'keys', chord: parseChord(step.keys), repeat: step.repeat ?? 1, target };
    }
    case 'command': {
      const { shell = 'bash', desktop } = step;
      return { type: 'command', shell, command: input.command ?? '', cwd: input.cwd ?? cwd, desktop };
    }
    case 'write':
    case 'replace':
    case 'insert':
    case 'undo': {
      const path = posix.resolve(cwd, input.path ?? '');
      const writes = step.type === 'write' && (step.create ? 'create' : 'overwrite');
      const secrets = 'text' in step ? secretNamesIn(step.text) : [];
      return { type: 'file', operation: writes || 'edit', path, realPath: path, secrets };
    }
    case 'open':
      return { type: 'navigate', url: input.url ?? '' };
    case 'call':
      return onlyLooks(step) ? { type: 'none' } : { type: 'other', text: JSON.stringify(input) };
    default:
      return { type: 'none' };
  }
}

function surroundingsOf({ desktop, workFolder }: Place): Surroundings {
  const sandboxed = desktop.type === 'private' && desktop.sandbox;
  return {
    reach: {
      ...{ sandboxed, confines: sandboxed, staged: sandboxed, remote: false },
      network: sandboxed ? desktop.network.mode : 'on',
      home: homedir(),
      workFolder: workFolder ? realPath(workFolder) : '/work',
    },
    dataFolder: '',
    ownWorkFolder: sandboxed || workFolder === undefined,
    resolve: () => undefined,
  };
}

/** The person's files that an effect would change, were they not staged. */
function stagedPaths(effect: Effect, facts: Facts): string[] {
  const { surroundings } = facts;
  if (effect.type === 'file') return effect.operation === 'create' ? [] : [effect.path];
  const reach = { ...surroundings.reach, confines: false, staged: false };
  return assess(effect, {
    ...facts,
    surroundings: { ...surroundings, reach, ownWorkFolder: false },
  }).findings.flatMap(({ risk, path }) =>
    path && (risk === 'overwrites' || risk === 'deletes') ? path : [],
  );
}

/** What one run would be asked about. */
function foreseeRun(routine: Routine, values: Record<string, string>, start: Facts, stages: boolean) {
  const { reach } = start.surroundings;
  const slots = new Slots(fileNames(routine, values), reach);
  const allows: Allowance[] = [];
  const paths = new Set<string>();
  const typed: Anchor[] = [];
  let facts = start;
  for (const [index, step] of routine.steps.entries()) {
    if (step.type === 'ask') break;
    if (!isAct(step)) continue;
    const { input } = callFor(step, slots, routine.steps.slice(0, index));
    const filled = filledIn(step, slots) as Act;
    if (filled.type === 'type' || filled.type === 'page_type') typed.push(filled.target);
    const effect = effectOf(filled, input as Record<string, string>, typed, reach.workFolder);
    const { findings, addresses = [] } = assess(effect, facts);
    const fetches = effect.type !== 'navigate' && addresses.length > 0 && reach.network !== 'off';
    if (findings.length > 0 || fetches)
      allows.push({ type: 'step', index, risks: findings.length > 0 ? risksIn(findings) : ['unknown'] });
    const pages =
      effect.type === 'command' ? [] : [...addresses, 'target' in effect ? effect.target.url : ''];
    for (const site of pages.flatMap((page) => originOf(page) ?? [])) allows.push({ type: 'site', site });
    for (const path of stages ? stagedPaths(effect, facts) : [])
      if (isInside(path, reach.workFolder) && !/\{\{|[\uFDD0-\uFDEF]/.test(path)) paths.add(path);
    facts = { ...facts, history: advanceHistory(facts.history, effect) };
  }
  return { allows, paths };
}

/** What these runs would be asked about, by the same judge, before there is a desktop. It errs toward listing. */
export async function foresee(
  routine: Routine,
  rows: readonly Record<string, string>[],
  place: Place,
  secrets: readonly SecretInfo[],
): Promise<Allowance[]> {
  const surroundings = surroundingsOf(place);
  const facts = { surroundings, history: EMPTY_HISTORY, secrets, sharedDisplay: false, namedSites: [] };
  const stages = Boolean(surroundings.reach.staged && place.workFolder);
  const written = new Set<string>();
  let all: Allowance[] = [];
  for (const [count, values] of rows.slice(0, MOST_ROWS).entries()) {
    const { allows, paths } = foreseeRun(routine, values, facts, stages);
    all.push(...allows);
    for (const path of paths) {
      // What is not there, and is written by one row of many, loses nothing.
      if (rows.length === 1 || written.has(path) || existsSync(path)) all.push({ type: 'file', path });
      written.add(path);
    }
    if (count % ROWS_AT_ONCE > 0) continue;
    all = merged(all);
    await yieldTurn();
  }
  return merged(all);
}
