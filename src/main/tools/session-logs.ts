import { z } from 'zod';
import { Failure, parseOrFail, problemText } from '../../shared/problem.ts';
import type { EventOf, SessionEvent } from '../../shared/sessions/events.ts';
import { counted, shorten } from '../../shared/text.ts';
import { OUTCOME_LABELS, STATUS_LABELS } from '../../shared/wording/labels.ts';
import type { Store } from '../store/store.ts';
import { withoutNulls } from './input.ts';
import { CLIPPED, RESULT_LIMIT, sliceWhole } from './shell/clip.ts';
import { defineTool, type ToolProvider } from './tool.ts';

const NAME = 'get_session_logs';
const LINE_LENGTH = 240;

const Level = z.enum(['info', 'warning', 'error']);
type Level = z.infer<typeof Level>;

const Input = z.object({
  count: z.int().min(1).max(1000).default(20).describe('How many of the latest entries'),
  level: Level.default('info').describe('The lowest to show'),
  step: z.int().min(0).max(1e9).optional().describe('Read this step’s whole output instead'),
  offset: z.int().min(0).max(1e9).optional().describe('In characters. Alone, reads the last clipped output'),
});
type Input = z.infer<typeof Input>;

const LOGGED: SessionEvent['type'][] = [
  'session_started',
  'session_resumed',
  'session_interrupted',
  'session_ended',
  'person_said',
  'notice',
  'retry_scheduled',
  'paused',
  'step_proposed',
  'step_finished',
  'edit_undone',
];

export const sessionLogsTool: ToolProvider = {
  async open({ store, session, desktop }) {
    if (!desktop.programs || !desktop.files) return undefined;
    return {
      definitions: [defineTool(NAME, 'Reads this session’s log, or a step’s stored output.', Input)],
      parse(call) {
        if (call.name !== NAME || call.toolset !== undefined) return undefined;
        const input = parseOrFail(Input, withoutNulls(call.input), `The ${NAME} call`);
        const paging = input.step !== undefined || input.offset !== undefined;
        const title = paging ? 'Read stored output' : 'Read the session’s log';
        return {
          title,
          describe: async () => ({ kind: 'look', title, summary: title, effect: { type: 'none' } }),
          async run({ redact }) {
            const events = await store.events(session, { types: LOGGED });
            const text = paging ? await page(store, events, input, redact) : log(events, input);
            return { content: [text], view: { type: 'text', text } };
          },
        };
      },
    };
  },
};

function resultText({ result }: EventOf<'step_finished'>): string {
  return result.map((part) => (part.type === 'text' ? part.text : '[picture]')).join('\n');
}

function stepEntry(event: EventOf<'step_finished'>, title = ''): [Level, string] {
  const { step, outcome, view } = event;
  const start = `step ${step}, ${title}: ${OUTCOME_LABELS[outcome]}`;
  if (view?.type === 'terminal') {
    const status = view.exitCode === null ? 'cut off' : `exit status ${view.exitCode}`;
    const level = outcome !== 'done' ? 'error' : view.exitCode === 0 ? 'info' : 'warning';
    return [
      level,
      `${start}, ${status}${view.whole ? ', output clipped' : ''}. ${shorten(view.output, 100)}`,
    ];
  }
  if (outcome === 'done') return ['info', start];
  return [
    outcome === 'failed' || outcome === 'unknown' ? 'error' : 'warning',
    `${start}. ${resultText(event)}`,
  ];
}

function entryOf(event: SessionEvent, titles: Map<number, string>): [Level, string] | undefined {
  switch (event.type) {
    case 'step_finished':
      return stepEntry(event, titles.get(event.step));
    case 'session_started':
      return ['info', `Task: ${event.task}`];
    case 'session_resumed':
      return ['info', 'Resumed'];
    case 'session_interrupted':
      return ['error', 'Interrupted'];
    case 'session_ended':
      return event.problem
        ? ['error', problemText(event.problem)]
        : ['info', `${STATUS_LABELS[event.status]}: ${event.answer}`];
    case 'person_said':
      return ['info', `The person said: ${event.text}`];
    case 'notice':
      return [event.level, event.text];
    case 'retry_scheduled':
      return ['warning', `Retry: ${event.cause}`];
    case 'paused':
      return ['warning', `Paused: ${event.message}`];
    case 'edit_undone':
      return ['warning', `The person undid the edit of step ${event.step}`];
    default:
      return undefined;
  }
}

function log(events: SessionEvent[], { count, level }: Input): string {
  const titles = new Map<number, string>();
  const lines = events.flatMap((event) => {
    if (event.type === 'step_proposed') titles.set(event.step, event.description.title);
    const entry = entryOf(event, titles);
    if (!entry || Level.options.indexOf(entry[0]) < Level.options.indexOf(level)) return [];
    return `${new Date(event.at).toTimeString().slice(0, 8)} ${entry[0]} ${shorten(entry[1], LINE_LENGTH)}`;
  });
  if (lines.length === 0) return `The log has no entries of level ${level} or above.`;
  const shown = lines.slice(-count);
  while (shown.join('\n').length > RESULT_LIMIT) shown.shift();
  const earlier = lines.length - shown.length;
  return [
    ...(earlier > 0 ? [`[${counted(earlier, 'earlier entry', 'earlier entries')}]`] : []),
    ...shown,
  ].join('\n');
}

async function page(
  store: Store,
  events: SessionEvent[],
  { step, offset = 0 }: Input,
  redact: (text: string) => string,
): Promise<string> {
  const wholeOf = ({ view }: EventOf<'step_finished'>): string | undefined =>
    view?.type === 'terminal' ? view.whole : undefined;
  const event = events
    .filter((candidate) => candidate.type === 'step_finished')
    .findLast((candidate) => (step === undefined ? wholeOf(candidate) : candidate.step === step));
  if (!event) {
    const cause =
      step === undefined ? 'No output has been clipped.' : `Step ${step} has no result in this session.`;
    throw new Failure(cause, 'Leave out step and offset to list the steps.');
  }
  const hash = wholeOf(event);
  const stored = hash === undefined ? Buffer.from(resultText(event)) : await store.blobs.get(hash);
  if (!stored)
    throw new Failure(`The output of step ${event.step} is no longer stored.`, 'Go on without it.');
  const whole = redact(Buffer.from(stored).toString());
  if (offset > whole.length) {
    throw new Failure(
      `The output of step ${event.step} has only ${counted(whole.length, 'character')}.`,
      'Give a lower offset.',
    );
  }
  const end = Math.min(offset + RESULT_LIMIT, whole.length);
  const footer =
    end < whole.length
      ? `${CLIPPED} Step ${event.step} has ${whole.length} characters; offset ${end} reads on.`
      : `[End of step ${event.step}.]`;
  return `${sliceWhole(whole, offset, end)}\n${footer}`;
}
