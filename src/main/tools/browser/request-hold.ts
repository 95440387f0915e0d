import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { Decider, HeldRequest } from '../../approval/review/requests.ts';
import { parsedOrUndefined } from '../../store/documents.ts';
import { sleep } from '../../util/waiting.ts';
import { closeUnheldSockets } from './early-sockets.ts';
import type { Paused } from './gate.ts';
import { ANSWER, ANSWER_KEY, REPORT, SOCKETS_SOURCE } from './page/sockets.ts';
import { TIMERS_SOURCE } from './page/timers.ts';
import type { Message } from './pipe.ts';
import type { Wire } from './wire.ts';

const READS = /^(GET|HEAD|OPTIONS)$/;
/** A page's word of a click can arrive after the request that the click caused. */
const INPUT_LAG_MS = 300;
/** A tab answers once it has a page, which for a restored one can be when it is first shown. */
const UNTIL_LOADED_MS = 2 ** 31 - 1;
const MOST_REDIRECTS = 100;

const SecretField = z.object({ secretName: z.string().min(1) });
const Report = z.object({
  id: z.int(),
  url: z.url(),
  text: z.string().optional(),
  base64: z.base64().default(''),
});

/** Keeps all that one browser's frames and workers send, other than reads, until it is decided. */
export class RequestHold {
  readonly #owner: { decider: Decider | undefined };
  readonly #wire: Wire;
  readonly #open = new Set<Promise<void>>();
  /** The frames that show a page already. A tab's main frame has the tab's own id. */
  readonly #frames = new Set<unknown>();
  /** The kinds of the service and shared workers, by their sessions. */
  readonly #workers = new Map<unknown, string>();
  readonly #secretNames = new Set<string>();
  readonly #refused = new Set<string>();
  /** The origins of the latest requests that were sent, by their ids. */
  readonly #sent = new Map<string, string>();
  #inputAt = 0;

  constructor(wire: Wire, owner: { decider: Decider | undefined }) {
    this.#wire = wire;
    this.#owner = owner;
  }

  get isHolding(): boolean {
    return this.#open.size > 0;
  }

  decided(): Promise<unknown> {
    return Promise.all(this.#open);
  }

  paused({ requestId, redirectedRequestId, resourceType, frameId, request, pass, fail }: Paused): void {
    const { url, method, hasPostData, postDataEntries = [] } = request;
    const header = (name: string) =>
      Object.entries(request.headers).find(([key]) => key.toLowerCase() === name)?.[1];
    const { origin } = new URL(url);
    const answer = (allowed: boolean): Promise<boolean> => {
      if (allowed && !READS.test(method)) this.#sent.set(requestId, origin);
      for (const id of [...this.#sent.keys()].slice(0, -MOST_REDIRECTS)) this.#sent.delete(id);
      // Any other reason would replace the page, and what was typed in it, with an error.
      return allowed ? pass() : fail('Aborted');
    };
    // No page led there: someone has entered an address.
    if (resourceType === 'Document' && method === 'GET' && !header('referer'))
      this.#inputAt = performance.now();
    // Only a request for a page has this header, and keeps it when a service worker passes it on.
    const isRelayedPage = resourceType !== 'Document' && header('upgrade-insecure-requests') !== undefined;
    const isPage = isRelayedPage || (resourceType === 'Document' && this.#frames.has(frameId));
    const { decider } = this.#owner;
    const onlyReads =
      READS.test(method) &&
      !decider?.blocks(url) &&
      (redirectedRequestId || !decider?.doubtsRead(url, isPage));
    if (onlyReads || this.#sent.get(redirectedRequestId ?? '') === origin) return void answer(true);
    const isWhole =
      !hasPostData ||
      (postDataEntries.length > 0 && postDataEntries.every(({ bytes }) => bytes !== undefined));
    const shown = Buffer.concat(postDataEntries.map(({ bytes = '' }) => Buffer.from(bytes, 'base64')));
    // A page does not submit a form again by itself, and the person may want to.
    this.#hold(
      { method, url, contentType: header('content-type'), body: isWhole ? shown : undefined },
      shown,
      answer,
      resourceType !== 'Document',
    );
  }

  /** Sees each message before Playwright, which lets a new frame or worker start. Gives true for one of its own. */
  takes({ method, params = {}, sessionId }: Message): boolean {
    if (method === 'Target.attachedToTarget') {
      const { type, targetId } = Object(params.targetInfo);
      if (type === 'page' || type === 'iframe') this.#frames.add(targetId);
      if (/_worker$/.test(type) && !sessionId) this.#workers.set(params.sessionId, type);
      return this.#equip(String(params.sessionId), type, sessionId !== undefined);
    }
    if (method === 'Target.detachedFromTarget') this.#workers.delete(params.sessionId);
    // A service worker that was stopped starts afresh, in the session that it had.
    if (method === 'Inspector.targetReloadedAfterCrash' && this.#workers.has(sessionId))
      return this.#equip(String(sessionId), this.#workers.get(sessionId), false);
    if (method === 'Page.frameNavigated') this.#frames.add(Object(params.frame).id);
    if (method === 'Page.frameDetached' && params.reason === 'remove') this.#frames.delete(params.frameId);
    if (method !== 'Runtime.bindingCalled' || params.name !== REPORT) return false;
    this.#reported(String(params.payload), params.executionContextId, sessionId);
    return true;
  }

  #equip(session: string, type: unknown, isInner: boolean): boolean {
    const kinds: unknown[] = isInner ? ['iframe', 'worker'] : ['page', 'service_worker', 'shared_worker'];
    if (!kinds.includes(type)) return false;
    const send = (method: string, params = {}): void => this.#wire.send(session, method, params);
    if (type === 'page' || type === 'iframe')
      send('Page.addScriptToEvaluateOnNewDocument', {
        source: `${SOCKETS_SOURCE};${TIMERS_SOURCE}`,
        runImmediately: true,
      });
    else send('Runtime.evaluate', { expression: SOCKETS_SOURCE });
    // It must come second: a pop-up has no context to bind to until a script has run.
    send('Runtime.addBinding', { name: REPORT });
    if (type === 'page')
      void closeUnheldSockets(
        async (method, params) => (await this.#wire.ask(session, method, params, UNTIL_LOADED_MS)).result,
      );
    // Playwright would let go of it.
    if (type !== 'shared_worker') return false;
    send('Runtime.enable');
    send('Runtime.runIfWaitingForDebugger');
    return true;
  }

  #reported(payload: string, contextId: unknown, session: string | undefined): void {
    if (payload === '{}') this.#inputAt = performance.now();
    const news = parsedOrUndefined(payload);
    const field = SecretField.safeParse(news).data;
    if (field) this.#secretNames.add(field.secretName);
    const report = Report.safeParse(news).data;
    if (!report) return;
    const answer = async (allowed: boolean): Promise<boolean> => {
      const expression = `${ANSWER}('${ANSWER_KEY}', ${report.id}, ${allowed})`;
      return !(await this.#wire.ask(session, 'Runtime.evaluate', { expression, contextId })).error;
    };
    const body = report.text === undefined ? Buffer.from(report.base64, 'base64') : Buffer.from(report.text);
    this.#hold({ method: 'WebSocket', url: report.url, body }, body, answer, true);
  }

  /** `shown` is as much of the body as the browser shows, which for an upload has the files' names. */
  #hold(
    facts: Pick<HeldRequest, 'method' | 'url' | 'contentType' | 'body'>,
    shown: Buffer,
    answer: (allowed: boolean) => Promise<boolean>,
    isRetried: boolean,
  ): void {
    const { decider } = this.#owner;
    if (!decider) return void answer(true);
    // Each try at a form has a boundary of its own between its fields.
    const boundary = /boundary=(.+)/.exec(facts.contentType ?? '')?.[1] ?? '';
    const content = shown.toString('latin1').replaceAll(boundary, '');
    const key = createHash('sha256')
      .update(JSON.stringify([facts.method, facts.url, content]))
      .digest('hex');
    const deciding: Promise<void> = decider
      .decide({
        ...facts,
        key,
        secretNames: this.#secretNames,
        wasRefused: () => this.#refused.has(key),
        followsInput: async (since) =>
          this.#inputAt > since || sleep(INPUT_LAG_MS).then(() => this.#inputAt > since),
        send: () => {
          this.#refused.delete(key);
          return answer(true);
        },
        refuse: async (options) => {
          if (options?.forGood && isRetried) this.#refused.add(key);
          await answer(false);
        },
      })
      .finally(() => this.#open.delete(deciding));
    this.#open.add(deciding);
  }
}
