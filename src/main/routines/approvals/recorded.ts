import { join } from 'node:path';
import { z } from 'zod';
import { Risk, risksIn } from '../../../shared/actions/verdicts.ts';
import type { Routine } from '../../../shared/routines/routines.ts';
import type { SessionEvent } from '../../../shared/sessions/events.ts';
import type { Store } from '../../store/store.ts';
import { stepId } from '../sightings.ts';
import { originOf } from './allowances.ts';
import { RECORDED } from './book.ts';
import type { Allowance, Place } from './stored.ts';

/** What a step's words cannot foretell: the reviewer's findings, and what was held. `id` is the routine's step's. */
const Seen = z.object({
  id: z.string().optional(),
  risks: z.array(Risk),
  sites: z.array(z.string()),
  connects: z.object({ address: z.string(), program: z.string().optional() }).optional(),
  /** In the work folder. */
  files: z.array(z.string()),
});
type Seen = z.infer<typeof Seen>;

/** Keeps what was risky, and allowed, in the session that a routine is made from. It allows nothing by itself. */
export async function keepRecorded(store: Store, routine: string, events: readonly SessionEvent[]) {
  const approved = new Set(
    events.flatMap((event) =>
      event.type === 'approval_answered' && event.decision === 'approve' ? event.id : [],
    ),
  );
  const seen = events.flatMap((event): Seen | [] => {
    if (event.type === 'step_started' && event.allowed.risks)
      return { id: stepId(event.session, event.step), risks: event.allowed.risks, sites: [], files: [] };
    if (event.type !== 'approval_requested' || !approved.has(event.id)) return [];
    const { session, step, findings, sends = [], connects, changes } = event;
    // A page sends by itself during any step, which makes that step no riskier.
    const own = sends.length > 0 ? findings.filter(({ risk }) => risk !== 'unknown') : findings;
    return {
      id: step === undefined ? undefined : stepId(session, step),
      risks: connects ? [] : risksIn(own),
      sites: sends.flatMap(({ url }) => originOf(url) ?? []),
      connects,
      files: (changes?.rows ?? []).flatMap(({ path, reason }) =>
        reason === 'loses' && !path.startsWith('~/') ? path : [],
      ),
    };
  });
  await store.putDocuments(RECORDED, [[routine, seen]]);
}

/** What a card should list because the recording did it. */
export async function recordedOf(
  store: Store,
  { id: routine, steps }: Routine & { id: string },
  { workFolder }: Place,
): Promise<Allowance[]> {
  const kept = z.array(Seen).safeParse(await store.getDocument(RECORDED, routine)).data ?? [];
  return kept.flatMap(({ id, risks, sites, connects, files }): Allowance[] => {
    const found = steps.findIndex((step) => step.id === id);
    if (id !== undefined && found < 0) return [];
    const index = connects?.program || found < 0 ? undefined : found;
    const hasSource = connects && (connects.program || index !== undefined);
    return [
      ...(index !== undefined && risks.length > 0 ? [{ type: 'step', index, risks } as const] : []),
      ...sites.map((site) => ({ type: 'site', site }) as const),
      ...(hasSource ? [{ type: 'connection', ...connects, index } as const] : []),
      ...(workFolder ? files.map((path) => ({ type: 'file', path: join(workFolder, path) }) as const) : []),
    ];
  });
}
