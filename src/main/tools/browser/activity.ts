import { sleep } from '../../util/waiting.ts';

/** How long a result waits for a page, pop-up or download that is on its way. */
const ARRIVAL_MS = 15_000;
/** And then for the rest: pictures, frames and requests made by scripts, which on some pages never end. */
const TRIMMINGS_MS = 2500;
/** That wait begins anew with each script that arrives within this time. */
const SCRIPTS_MS = 6000;
/** A message on a socket may have no answer. */
const ANSWER_MS = 300;
const AWAITED = /^(XHR|Fetch|Ping|Script)$/;
/** Stands for a tab that Playwright has not announced yet. */
export const NEW_TAB = Symbol('new tab');

/** What the browser has begun since an action started, as its protocol events tell. */
export class Activity {
  /** The address of the frame that opened the latest JavaScript dialog, which Playwright does not pass on. */
  dialogAddress = '';
  /** The status, from 400 up, of the latest page that a tab was sent. */
  errorStatus: number | undefined;
  /** What the browser had against a form that it would not send. */
  complaint: string | undefined;
  readonly #tabs = new Set<unknown>();
  readonly #arriving = new Set<unknown>();
  readonly #trimmings = new Set<unknown>();
  /** How many things have ended. The page may have more to do after each. */
  ends = 0;
  /** When a script last arrived. An app may fetch hundreds, one after another, before it shows anything. */
  scriptAt = 0;
  readonly #scripts = new Set<unknown>();
  #startedAt = 0;
  #arrivedAt = 0;
  #answerBy = 0;

  reset(): void {
    this.#arriving.clear();
    this.#trimmings.clear();
    this.#scripts.clear();
    this.#answerBy = 0;
    this.errorStatus = this.complaint = undefined;
    this.renewPatience();
  }

  get isBusy(): boolean {
    return this.#arriving.size + this.#trimmings.size > 0;
  }

  renewPatience(): void {
    this.#startedAt = this.#arrivedAt = 0;
  }

  begin(key: unknown): void {
    this.#arriving.add(key);
  }

  end(key: unknown): void {
    const [arrived, trimmed] = [this.#arriving.delete(key), this.#trimmings.delete(key)];
    if (arrived || trimmed) this.ends++;
  }

  see(method: string, params: Record<string, unknown>): void {
    const { frameId, requestId } = params;
    switch (method) {
      case 'Target.attachedToTarget': {
        // A tab's main frame has the tab's own id.
        const { type, subtype, targetId } = Object(params.targetInfo);
        if (type !== 'page' || subtype || this.#tabs.has(targetId)) break;
        this.#tabs.add(targetId);
        this.begin(NEW_TAB);
        break;
      }
      case 'Target.detachedFromTarget':
        if (this.#tabs.delete(params.targetId)) this.end(NEW_TAB);
        this.end(params.targetId);
        break;
      case 'Page.windowOpen':
        // It may be blocked, so it is not waited for long.
        this.#trimmings.add(NEW_TAB);
        break;
      case 'Page.frameRequestedNavigation':
        this.#trimmings.add(frameId);
        break;
      case 'Page.frameStartedLoading':
        (this.#tabs.has(frameId) ? this.#arriving : this.#trimmings).add(frameId);
        break;
      case 'Page.frameNavigated': {
        const { id } = Object(params.frame);
        if (this.#arriving.delete(id)) this.#trimmings.add(id);
        break;
      }
      case 'Page.frameStoppedLoading':
      case 'Page.navigatedWithinDocument':
      case 'Page.frameDetached':
        this.end(frameId);
        break;
      case 'Browser.downloadWillBegin':
        this.end(NEW_TAB);
        break;
      case 'Network.requestWillBeSent':
        if (AWAITED.test(String(params.type))) this.#trimmings.add(requestId);
        if (params.type === 'Script') this.#scripts.add(requestId);
        break;
      case 'Network.responseReceived': {
        const { status } = Object(params.response);
        if (params.type === 'Document' && this.#tabs.has(frameId))
          this.errorStatus = status >= 400 ? status : undefined;
        break;
      }
      case 'Network.loadingFinished':
      case 'Network.loadingFailed':
        if (this.#scripts.delete(requestId)) this.scriptAt = performance.now();
        this.end(requestId);
        break;
      case 'Network.webSocketFrameSent':
        this.#answerBy = performance.now() + ANSWER_MS;
        break;
      case 'Network.webSocketFrameReceived':
        if (performance.now() < this.#answerBy) this.ends++;
        this.#answerBy = 0;
        break;
      case 'Page.javascriptDialogOpening':
        this.dialogAddress = String(params.url);
        break;
    }
  }

  /** Waits until nothing is under way, or `isOver`, or patience has run out. */
  async settle(isOver: () => boolean, signal: AbortSignal): Promise<'quiet' | 'over' | 'on its way'> {
    this.#startedAt ||= this.#arrivedAt = performance.now();
    for (; !isOver(); await sleep(5, signal)) {
      const now = performance.now();
      const scriptAt = Math.min(this.scriptAt, this.#startedAt + SCRIPTS_MS);
      if (this.#arriving.size > 0) {
        if (now - this.#startedAt > ARRIVAL_MS) return 'on its way';
        this.#arrivedAt = now;
      } else if (now - Math.max(this.#arrivedAt, scriptAt) > TRIMMINGS_MS) break;
      else if (this.#trimmings.size === 0 && now > this.#answerBy) return 'quiet';
    }
    return 'over';
  }
}
