import { demand } from './refusal.ts';
import { type Reply, say, verdict } from './replies.ts';
import type { ApiRequest } from './request.ts';

export type Turn = Reply | ((request: ApiRequest) => Reply | Promise<Reply>);

const OPENING = 'Summary of the work so far. The task: ';

/** Chooses the reply to each request that passed the checks. */
export function openScript() {
  const general: Turn[] = [];
  const byTask = new Map<string, Turn[]>();
  const summaries: Turn[] = [];
  let fallback: Turn | undefined;
  let reviewer: Turn = verdict('unsure');
  let sawTools = false;

  /** It repeats the task, so that `scriptFor` still knows the conversation afterwards. */
  function summarise({ task }: ApiRequest) {
    const start = [...task.replaceAll(OPENING, '')].slice(0, 400).join('');
    const cutOff = [...byTask.keys()].filter((text) => task.includes(text) && !start.includes(text));
    return say([OPENING + start, ...cutOff].join('\n'));
  }

  function choose(request: ApiRequest): Turn | undefined {
    if (request.kind === 'review') return reviewer;
    sawTools ||= Boolean(request.body.tools?.length);
    const own = [...byTask]
      .filter(([text, turns]) => turns.length > 0 && request.task.includes(text))
      .sort(([a], [b]) => b.length - a.length)[0]?.[1];
    const scripted = () => (own ?? general).shift() ?? fallback;
    if (request.kind === 'turn') return scripted();
    // Until a request has declared tools there is nothing to summarise: a test is using the bare API.
    const bare = request.kind === 'summary' && !sawTools;
    return summaries.shift() ?? (bare ? scripted() : undefined) ?? summarise;
  }

  return {
    async answer(request: ApiRequest) {
      const turn = choose(request);
      demand(
        turn,
        `The stand-in has no reply scripted for this request (task: ${request.task.slice(0, 80)})`,
      );
      return typeof turn === 'function' ? turn(request) : turn;
    },
    controls: {
      /** Adds turns, which answer requests in order. */
      script: (...turns: Turn[]) => void general.push(...turns),
      /** Adds turns for the conversation whose task contains this text. They come before those of `script`. */
      scriptFor: (textInTask: string, ...turns: Turn[]) =>
        void byTask.set(textInTask, [...(byTask.get(textInTask) ?? []), ...turns]),
      /** Answers the next requests for a summary or a compaction, which otherwise answer themselves. */
      scriptSummary: (...turns: Turn[]) => void summaries.push(...turns),
      /** Answers whenever the script is empty. */
      always(turn: Turn | undefined) {
        fallback = turn;
      },
      /** Answers every request of the reviewer's from now on. Until then it is unsure. */
      reviewWith(turn: Turn) {
        reviewer = turn;
      },
      /** How many scripted turns have not been used. */
      remaining: () => general.length + summaries.length + [...byTask.values()].flat().length,
    },
  };
}
