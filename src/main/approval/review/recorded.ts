import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { Effect } from '../../../shared/actions/effects.ts';
import type { SessionEvent } from '../../../shared/sessions/events.ts';
import type { Store } from '../../store/store.ts';

/** By the routine's id. They stay on this machine: a routine's file brings no verdict with it. */
const COLLECTION = 'routine-verdicts';

/** One button can run any code, so what has been written in text areas and unknown places is part of the act. */
function keysOf(events: readonly SessionEvent[]): Map<number, string> {
  const keys = new Map<number, string>();
  let written = '';
  for (const event of events) {
    if (event.type !== 'step_proposed') continue;
    const { effect } = event.description;
    if (effect.type === 'text' && (effect.target.multiline || !effect.target.readable))
      written += effect.text;
    keys.set(
      event.step,
      createHash('sha256')
        .update(JSON.stringify([written, factsOf(effect)]))
        .digest('hex'),
    );
  }
  return keys;
}

function factsOf(effect: Effect): unknown {
  if (effect.type === 'command') return effect.command;
  if (!('target' in effect)) return effect;
  const { target, ...input } = effect;
  const ends = [target, effect.type === 'pointer' ? effect.dropTarget : undefined];
  return [
    { ...input, dropTarget: undefined },
    ends.map((end) => end && [end.program, end.url, end.role, end.name, end.dialog, end.link, end.chosen]),
  ];
}

/** Keeps the acts that the reviewer called harmless each time, in the session that a routine is made from. */
export async function keepVerdicts(
  store: Store,
  routine: string,
  events: readonly SessionEvent[],
): Promise<void> {
  const keys = keysOf(events);
  const asked = events.flatMap(
    (event) => (event.type === 'approval_requested' && keys.get(event.step ?? 0)) || [],
  );
  const harmless = events.flatMap(
    (event) =>
      (event.type === 'step_started' && event.allowed.by === 'reviewer' && keys.get(event.step)) || [],
  );
  await store.putDocuments(COLLECTION, [[routine, harmless.filter((key) => !asked.includes(key))]]);
}

export const forgetVerdicts = (store: Store, routine: string) => store.deleteDocument(COLLECTION, routine);

/** Whether a replay's latest step is one of those acts. */
export async function wasHarmless(store: Store, routine: string, session: string): Promise<boolean> {
  const kept = z
    .array(z.string())
    .safeParse(new Map(await store.listDocuments(COLLECTION)).get(routine)).data;
  if (!kept?.length) return false;
  const latest = [...keysOf(await store.events(session, { types: ['step_proposed'] })).values()].at(-1);
  return latest !== undefined && kept.includes(latest);
}
