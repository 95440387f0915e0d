import type { Description } from '../../shared/actions/actions.ts';
import { isAct, type Routine } from '../../shared/routines/routines.ts';
import type { Standing } from '../../shared/rows.ts';
import type { EventOf, SessionEvent } from '../../shared/sessions/events.ts';
import { isLive } from '../../shared/sessions/summary.ts';
import { counted, shorten } from '../../shared/text.ts';
import { judgeLink } from '../approval/desktop/addresses.ts';
import type { Store } from '../store/store.ts';

const TELLING = [
  ...['routine_started', 'routine_handover', 'routine_step_settled', 'files_changed', 'session_ended'],
  ...['step_proposed', 'step_started', 'approval_requested'],
] as const;

const isPlainPage = (url = ''): boolean => /^https?:[^#]+$/.test(url) && !judgeLink(url);

/** Looking, going to a page, and filling in a form that has yet to be sent. */
function onlyPrepares({ kind, effect }: Description): boolean {
  switch (effect.type) {
    case 'none':
      return kind === 'look' || kind === 'browser';
    case 'file':
      return effect.operation === 'read';
    case 'navigate':
      return !judgeLink(effect.url);
    case 'text': {
      const { url, form, multiline } = effect.target;
      return Boolean(url && form) && (Boolean(multiline) || !/[\r\n]/.test(effect.text));
    }
    case 'pointer': {
      const { editable, role, link } = effect.target;
      if (effect.gesture === 'move' || effect.gesture === 'scroll') return true;
      const leads = role === 'link' && link !== effect.target.url && isPlainPage(link);
      return effect.gesture === 'click' && effect.button === 'left' && (Boolean(editable) || leads);
    }
    default:
      return false;
  }
}

/** The last step that has begun and must not simply be done again. An optional one finds out whether it is needed. */
export function lastEffect(events: readonly SessionEvent[]): string | undefined {
  const proposed = new Map<number | undefined, EventOf<'step_proposed'>>();
  let steps: Routine['steps'] = [];
  let last: string | undefined;
  for (const event of events) {
    if (event.type === 'routine_started') steps = event.routine.steps;
    if (event.type === 'step_proposed') proposed.set(event.step, event);
    if (event.type !== 'step_started' && !(event.type === 'approval_requested' && event.sends)) continue;
    const { description, routineStep = -1 } = proposed.get(event.step) ?? {};
    const step = steps[routineStep];
    // However harmless it looks, a routine's last act may be all that it is for.
    const isLast = step && step === steps.findLast((each) => isAct(each) && each.type !== 'wait');
    const risky = event.type === 'approval_requested' || isLast;
    if (!description) last = 'a request of the page’s';
    else if (!step?.optional && (risky || !onlyPrepares(description))) last = description.title;
  }
  return last;
}

/** What a row's session shows of it. Undefined if there is no such session. */
export async function outcomeOf(store: Store, session: string): Promise<Standing | undefined> {
  if (!(await store.sessionsStartingWith(session)).includes(session)) return undefined;
  const { status, problem, answer, unapplied, workFolder, options } = await store.summary(session);
  if (isLive(status)) return { status: 'running', session };
  const events = await store.events(session, { types: TELLING });
  const ended = events.findLast((event) => event.type === 'session_ended');
  const left = events.some((event) => event.type === 'files_changed' && event.files.length > 0);
  const known = { session, folder: left ? workFolder : undefined };
  if (status === 'failed' && ended?.check)
    return { ...known, outputs: ended.outputs, status: 'unknown', note: shorten(answer, 500) };
  if (status === 'done') {
    const outputs = ended?.outputs;
    const doubt = unapplied
      ? `${counted(unapplied, 'change')} to files not applied.`
      : options.check && !ended?.check?.passed && 'Its check did not pass.';
    if (doubt) return { ...known, outputs, status: 'unknown', note: doubt };
    const strayed = events.some(
      (event) =>
        (event.type === 'routine_handover' && event.scope === 'rest') ||
        (event.type === 'routine_step_settled' && event.by === 'person'),
    );
    return { ...known, outputs, status: 'done', note: strayed ? shorten(answer, 500) : undefined };
  }
  const cutOff = status === 'interrupted' || status === 'stopped';
  const why = cutOff ? `It was ${status}.` : shorten(problem?.cause ?? answer, 500);
  const effect = (await store.isWhole(session)) ? lastEffect(events) : 'steps whose record is lost';
  if (effect) return { ...known, status: 'unknown', note: `${why} It had got as far as: ${effect}.` };
  return cutOff ? { status: 'todo' } : { ...known, status: 'failed', note: why };
}
