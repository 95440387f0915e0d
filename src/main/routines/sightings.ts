import { z } from 'zod';
import type { Reading, RoutineStep } from '../../shared/routines/routines.ts';
import { mapInput } from '../../shared/routines/texts.ts';
import type { EventOf, ShownEvent } from '../../shared/sessions/events.ts';
import type { SessionSummary } from '../../shared/sessions/summary.ts';
import { resultText } from '../../shared/wording/steps.ts';
import { refIn } from '../tools/browser/finding.ts';
import { generaliser, wordsOfPerson } from './generaliser.ts';
import { textIn } from './reader.ts';

/** Text that the recording holds, and that a replay could find again at the same point. */
export interface Sighting {
  /** The id of the step that it followed; empty before the first. */
  after: string;
  source: Pick<Reading, 'from' | 'of' | 'selector' | 'tool' | 'input'>;
  text: string;
}

const PageRequest = z.object({ selector: z.string().nullish(), format: z.string().nullish() }).catch({});
const LookInput = z.record(z.string(), z.json()).catch({});
/** What these show is about the session, and not about the desktop. */
const BOOKKEEPING = /^(get_session_logs|ask_person|report|search_memory|use_skill|wait)/;

export const stepId = (session: string, step: number): string => `${session}-${step}`.slice(-40);

export function sightingsIn(
  summary: SessionSummary,
  events: readonly ShownEvent[],
  steps: readonly RoutineStep[],
): Sighting[] {
  const generalise = generaliser(summary, wordsOfPerson(events));
  const sightings: Sighting[] = [];
  const inFolder = `${summary.workFolder}/`;
  let proposed: EventOf<'step_proposed'> | undefined;
  let [after, address, putIn] = ['', '', ''];
  const add = (source: Sighting['source'], text: string): void =>
    void (text.trim() && sightings.push({ after, source, text }));
  for (const event of events) {
    if (event.type === 'step_proposed') proposed = event;
    if (event.type !== 'step_finished' || proposed?.step !== event.step || event.outcome !== 'done') continue;
    const { tool, input, routineStep, description } = proposed;
    const id = stepId(summary.id, event.step);
    const step =
      steps.find((each) => each.id === id) ?? (routineStep === undefined ? undefined : steps[routineStep]);
    if (step) after = step.id;
    putIn += JSON.stringify(input);
    const [{ view }, said] = [event, resultText({ finished: event })];
    if (view?.type === 'page') {
      const { selector, format } = tool === 'browser_get_content' ? PageRequest.parse(input) : {};
      if (view.url !== address) add({ from: 'address' }, view.url);
      address = view.url;
      const part = selector && !refIn(selector) ? { selector } : {};
      const text = textIn('page', view, said);
      // Other tools than the reader tell what has changed, and a replay reads the page as it is.
      const now = tool === 'browser_get_content' ? text : text.replace(/^- .*$|^\+ | \(under “.*”\)$/gm, '');
      if (format !== 'html') add({ from: 'page', ...part }, now);
      // A file of the work folder that the browser names, and that Claude had not, is one that it fetched.
      for (const line of said.replace(view.text ?? '', '').split('\n')) {
        const name = line.includes('file://') ? undefined : line.split(inFolder)[1];
        if (name && !putIn.includes(JSON.stringify(name).slice(1, -1))) add({ from: 'download' }, name);
      }
    } else if (step?.type === 'command' || step?.type === 'call') {
      add({ from: 'output', of: step.id }, textIn('output', view, said));
    } else if (!step && !BOOKKEEPING.test(tool) && !event.result.some(({ type }) => type === 'picture')) {
      const { kind, effect } = description;
      const general = mapInput(LookInput.parse(input), (text) => generalise(text, 'input'));
      if (kind === 'look' || (effect.type === 'file' && effect.operation === 'read'))
        add({ from: 'look', tool, input: general }, textIn('look', view, said));
    }
  }
  return sightings;
}
