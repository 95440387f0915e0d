import { problemOf } from '../../../shared/problem.ts';
import type { RoutineDraft } from '../../../shared/routines/routines.ts';
import { replaceWords } from '../../../shared/routines/texts.ts';
import type { ShownEvent } from '../../../shared/sessions/events.ts';
import type { ModelClient } from '../../model/client.ts';
import { costOf, tokensOf } from '../../model/cost.ts';
import { classifyFault } from '../../model/faults.ts';
import { buildRequest } from '../../model/request.ts';
import type { Store } from '../../store/store.ts';
import { sightingsIn } from '../sightings.ts';
import { ANSWER_SCHEMA, Answer } from './answer.ts';
import { applyAnswer } from './apply.ts';
import { INSTRUCTIONS, type Question, questionAbout } from './question.ts';

const PATIENCE_MS = 280_000;
const MAX_TOKENS = 16_000;
const LONGEST_QUESTION = 400_000;

interface Parts {
  store: Store;
  client: ModelClient;
  redact(text: string): string;
}

function passwordsIn(events: readonly ShownEvent[]): string[] {
  return events.flatMap((event) => {
    const effect = event.type === 'step_proposed' ? event.description.effect : undefined;
    const typed = effect?.type === 'text' && effect.target.role === 'password text' ? effect.text : '';
    return typed.includes('{{secret:') ? [] : (typed.split(/[\t\n]/)[0] ?? []);
  });
}

function written({ body, room }: Question, hide: (text: string) => string): string {
  return JSON.stringify(body, (_, value) => {
    if (typeof value !== 'string') return value;
    const text = hide(value);
    const half = room >> 1;
    return (text.length > room ? `${text.slice(0, half)}\n[…]\n${text.slice(-half)}` : text).toWellFormed();
  });
}

/** Has the session's model draft the routine, in one request. If that fails, it gives the draft back with a note. */
export async function draftWithModel(
  { store, client, redact }: Parts,
  draft: RoutineDraft,
  session: string,
): Promise<RoutineDraft> {
  const without = (why: string): RoutineDraft => ({
    ...draft,
    notes: [
      ...draft.notes,
      `Claude’s draft is not used, so you are asked instead: ${why.replace(/\.$/, '')}.`,
    ],
  });
  const [summary, events] = await Promise.all([store.summary(session), store.shownEvents(session)]);
  const sightings = sightingsIn(summary, events, draft.steps);
  const question = questionAbout(draft, sightings);
  const passwords = passwordsIn(events);
  const text = written(question, (each) =>
    passwords.reduce((rest, password) => replaceWords(rest, password, '•••'), redact(each)),
  );
  if (text.length > LONGEST_QUESTION) return without('the session is too long');

  const { route, baseUrl } = client;
  const model = route.model(summary.options.model);
  const { tools: _, ...request } = buildRequest({
    ...{ model, effort: 'medium', system: INSTRUCTIONS, tools: [], ttl: null, unbound: false },
    messages: [{ role: 'user', content: [{ type: 'text', text }] }],
    maxTokens: MAX_TOKENS,
  });
  request.output_config = {
    ...request.output_config,
    format: { type: 'json_schema', schema: ANSWER_SCHEMA },
  };
  let said: string;
  try {
    const message = await client.stream(request, { signal: AbortSignal.timeout(PATIENCE_MS) });
    const tokens = tokensOf(message.usage, '5m');
    const usage = {
      type: 'usage',
      model: model.id,
      tokens,
      cost: costOf(tokens, model),
      reviewer: true,
    } as const;
    await store.append(session, [usage]).catch(() => {});
    if (message.stop_reason !== 'end_turn') return without('it gave no whole answer');
    said = message.content.map((block) => (block.type === 'text' ? block.text : '')).join('');
  } catch (error) {
    return without(
      classifyFault(error, { provider: route.provider, baseUrl, model: route.wireId(model.id) }).problem
        .cause,
    );
  }
  try {
    const answer = Answer.safeParse(JSON.parse(said)).data;
    return answer
      ? applyAnswer(draft, answer, question, sightings)
      : without('its answer had the wrong form');
  } catch (error) {
    return without(error instanceof SyntaxError ? 'its answer had the wrong form' : problemOf(error).cause);
  }
}
