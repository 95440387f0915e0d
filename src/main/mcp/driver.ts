import type { ResultPart } from '../../shared/sessions/events.ts';
import { guidanceText } from '../agent/prompt.ts';
import type { Driver, Session } from '../session/driver.ts';
import type { Outcome } from '../session/ending.ts';
import { isComputerCall, type ToolCall } from '../tools/tool.ts';
import { unlessAborted } from '../util/waiting.ts';

export interface Result {
  parts: ResultPart[];
  failed: boolean;
}

const words = (text: string): ResultPart => ({ type: 'text', text });

/** What the person has said that the client has not been told. */
export const messagesIn = ({ controls, log }: Pick<Session, 'controls' | 'log'>): ResultPart[] =>
  controls.takeMessages().map((text) => words(log.secrets.redact(`The person says: ${text}`)));

/** Drives a session with the calls of an MCP client, one at a time, until it is told to end. */
export class ClientDriver {
  readonly #session = Promise.withResolvers<Session>();
  readonly #outcome = Promise.withResolvers<Outcome>();
  #briefed = false;

  readonly drive: Driver = (session) => {
    this.#session.resolve(session);
    return unlessAborted(this.#outcome.promise, session.controls.signal);
  };

  end(answer: string): void {
    this.#outcome.resolve({ status: 'done', answer });
  }

  /** It throws when the session is ending. `over` aborts if that happens before it has begun. */
  async perform(call: ToolCall, cancelled: AbortSignal, over: AbortSignal): Promise<Result> {
    const session = await unlessAborted(this.#session.promise, over);
    const { log, desktop, toolbox } = session;
    const { parts, failed } = await resultOf(session, call, cancelled);
    // The client never reads the answer to a call that it has cancelled.
    if (cancelled.aborted) return { parts, failed };
    const briefing = this.#briefed
      ? []
      : [words(guidanceText(desktop.briefing, toolbox.guidance, log.secrets.infos))];
    this.#briefed = true;
    const all = [...parts, ...messagesIn(session), ...briefing];
    return {
      parts: all.map((part) => (part.type === 'text' ? words(log.secrets.redact(part.text)) : part)),
      failed,
    };
  }
}

async function resultOf(
  { controls, path, screenshots }: Session,
  call: ToolCall,
  cancelled: AbortSignal,
): Promise<Result> {
  await unlessAborted(controls.gate(), cancelled).catch(() => controls.signal.throwIfAborted());
  if (cancelled.aborted) return { parts: [], failed: true };
  async function look(): Promise<ResultPart[]> {
    const { picture, news } = await screenshots.fresh();
    return [words([...news, 'This is the screen now.'].join(' ')), { type: 'picture', picture }];
  }
  // The call was chosen for a screen that the person has changed since.
  if (controls.disturbed) return { parts: [words('Not executed.'), ...(await look())], failed: true };
  controls.takeNews();
  const withdraw = (): void => controls.withdraw('The client cancelled the call.');
  cancelled.addEventListener('abort', withdraw);
  const { finished } = await path
    .perform(call)
    .finally(() => cancelled.removeEventListener('abort', withdraw));
  const { outcome, result, picture, changed } = finished;
  const failed = outcome !== 'done';
  if (!cancelled.aborted && (controls.disturbed || (outcome === 'stale' && isComputerCall(call))))
    return { parts: [...result, ...(await look())], failed };
  // A picture that the client did not ask for saves it a whole turn.
  const unseen = isComputerCall(call) && changed && picture && !result.some(({ type }) => type === 'picture');
  return { parts: unseen ? [...result, { type: 'picture', picture }] : result, failed };
}
