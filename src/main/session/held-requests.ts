import type { Description } from '../../shared/actions/actions.ts';
import type { Rule } from '../../shared/actions/rules.ts';
import type { Finding, Outgoing } from '../../shared/actions/verdicts.ts';
import type { TaskOptions } from '../../shared/tasks/tasks.ts';
import { counted } from '../../shared/text.ts';
import { describeRule } from '../../shared/wording/rules.ts';
import { isGuarded, judgeLink } from '../approval/desktop/addresses.ts';
import { findingsAfter, type Review } from '../approval/review/question.ts';
import {
  abridged,
  type Decider,
  type HeldRequest,
  readRequest,
  ruleFor,
  siteOfRequest,
} from '../approval/review/requests.ts';
import type { RuleBook } from '../approval/rule-book.ts';
import type { Offer } from '../approval/rule-matching.ts';
import { kindOf } from '../screen/accessibility/program-kinds.ts';
import type { ActionResult } from '../tools/tool.ts';
import { inTurn, sleep, unlessAborted } from '../util/waiting.ts';
import type { Consent } from './consent.ts';
import type { Controls } from './controls.ts';
import type { Matter } from './cover.ts';
import { outcomeOf } from './ending.ts';
import { RequestReviews } from './request-reviews.ts';
import type { Reviewer } from './reviewer.ts';
import type { Screenshots } from './screenshots.ts';
import type { SessionLog } from './session-log.ts';
import { NotRun } from './step-results.ts';

/** A page may send a moment after the screen has settled. */
const GRACE_MS = 2000;
/** Pages put off saving, and a send that can still be undone, for up to half a minute. */
const LATE_MS = 35_000;
/** Requests that come together share a card. */
const GATHER_MS = 100;

interface Parts {
  log: SessionLog;
  controls: Controls;
  consent: Consent;
  screenshots: Screenshots;
  reviewer: Reviewer;
  rules: RuleBook;
  options(): TaskOptions;
}

export interface Cause {
  step: number;
  /** The routine's step that it carries out. */
  index?: number;
  description: Description;
  /** The person approved it, or a rule of theirs allows it. */
  agreed: boolean;
  deferred?: { offer?: Offer };
}

interface Waiting {
  request: HeldRequest;
  outgoing: Outgoing;
  findings: Finding[];
  cause?: Cause;
  /** Unset where the person has asked to be asked. */
  matter?: Matter;
}

function actsInBrowser({ effect }: Description): boolean {
  if (!('target' in effect) || (effect.type === 'pointer' && /^(move|scroll)$/.test(effect.gesture)))
    return false;
  return kindOf(effect.target.choosesFileFor ?? effect.target.program) === 'browser';
}

function matterOf(outgoing: Outgoing, finding: Finding, latest: Cause | undefined) {
  const deferred = latest?.deferred !== undefined;
  return { type: 'request', index: latest?.index, deferred, outgoing, findings: [finding] } satisfies Matter;
}

/** Decides on what pages try to send: an approval covers it, or the reviewer settles it, or the person does. */
export class HeldRequests implements Decider {
  readonly #parts: Parts;
  readonly #open = new Set<Promise<void>>();
  readonly #reviews: RequestReviews;
  readonly #oneCardAtATime = inTurn();
  #waiting: Waiting[] = [];
  /** The latest step that acted in a browser, and when it ended. */
  #latest: { cause: Cause; endedAt: number } | undefined;
  /** Which that was when a card was last approved, and last refused. */
  #approvedAfter: Cause | undefined;
  #refusedAfter: Cause | undefined;
  /** When input of the task's own last ended. */
  #actedAt = 0;
  /** An unknown control has run on the promise that its requests wait, and a timer may yet fire. */
  #promised = false;
  /** So has typing, which a page may save by itself, and the person has approved no act there since. */
  #typed = false;
  /** As they were at the latest step, since a read cannot wait for the disk. */
  #rules: readonly Rule[] = [];
  #isOpeningPage = false;
  /** What Claude has still to be told. */
  #refusal: NotRun | undefined;
  readonly #news = new Set<string>();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#reviews = new RequestReviews(parts.reviewer);
  }

  /** Waits for what is held now. Gives a refusal that no step has reported, once. */
  async takeRefusal(): Promise<NotRun | undefined> {
    await unlessAborted(Promise.all(this.#open), this.#parts.controls.signal);
    const refusal = this.#refusal;
    this.#refusal = undefined;
    return refusal;
  }

  /** The next step may build on what was refused, so it does not run. Gives whether it had to wait. */
  async beforeStep(): Promise<boolean> {
    const waits = this.#open.size > 0;
    const refusal = await this.takeRefusal();
    if (refusal) throw new NotRun(refusal.outcome, `Not executed. ${refusal.message}`, refusal.refused);
    return waits;
  }

  /** Runs a step, and ends it only when what it has set off is decided. */
  async during(cause: Cause, run: () => Promise<ActionResult>): Promise<ActionResult> {
    const { kind, effect } = cause.description;
    if (effect.type === 'none' && kind !== 'browser') return run();
    this.#rules = await this.#parts.rules.inForce();
    this.#isOpeningPage = effect.type === 'navigate';
    const latest = actsInBrowser(cause.description) ? { cause, endedAt: Infinity } : undefined;
    if (effect.type !== 'none') this.#latest = latest;
    this.#promised ||= cause.deferred !== undefined;
    if (latest)
      this.#typed =
        !cause.agreed &&
        this.#parts.options().approval.mode !== 'never' &&
        (this.#typed || /^(text|keys)$/.test(effect.type));
    try {
      const result = await run();
      const waits = latest && this.#open.size > 0;
      const refusal = (latest || kind === 'browser') && (await this.takeRefusal());
      if (refusal) throw refusal;
      const late =
        waits && result.picture && kind !== 'browser'
          ? ['The page’s request was held for a while, so look again.']
          : [];
      const content = [...result.content, ...late, ...this.#news];
      this.#news.clear();
      return { ...result, content };
    } finally {
      this.#isOpeningPage = false;
      if (latest) this.#actedAt = latest.endedAt = performance.now();
    }
  }

  /**
   * An unknown control is no plain link: the page that it opens, or an address worded as an act, may be its effect.
   * So may an address that the site guards, unless it is that of the link which has just been judged.
   */
  doubtsRead(url: string, isPage: boolean): boolean {
    const cause = this.#cause;
    if (!cause || cause === this.#approvedAfter) return false;
    if (cause.deferred) return isPage || judgeLink(url) !== undefined;
    const { effect } = cause.description;
    return isGuarded(url) && !(effect.type === 'pointer' && effect.target.link === url);
  }

  blocks(url: string): boolean {
    return !this.#isPersons && ruleFor(url, this.#rules, 'block') !== undefined;
  }

  get #isPersons(): boolean {
    const { signal, pauseReason } = this.#parts.controls;
    return signal.aborted || pauseReason === 'takeover' || pauseReason === 'input';
  }

  /** The step that a request of this moment is taken to come from. */
  get #cause(): Cause | undefined {
    return this.#isPersons ? undefined : this.#recent;
  }

  get #recent(): Cause | undefined {
    const latest = this.#latest;
    return latest && performance.now() < latest.endedAt + GRACE_MS ? latest.cause : undefined;
  }

  decide(request: HeldRequest): Promise<void> {
    const deciding: Promise<void> = this.#decide(request)
      .catch(() => request.refuse())
      .finally(() => this.#open.delete(deciding));
    this.#open.add(deciding);
    return deciding;
  }

  async #decide(request: HeldRequest): Promise<void> {
    const { log, controls, consent, rules, options } = this.#parts;
    const [ended, isPersons, cause] = [controls.signal.aborted, this.#isPersons, this.#cause];
    const latest = this.#latest?.cause;
    const retry = this.#asRetry(request, cause);
    if (retry) return retry;
    const send = async (): Promise<void> => void (await (this.#asRetry(request, cause) ?? request.send()));
    // A replay ends the moment that its last step does.
    const isOwed = ended && outcomeOf(controls.signal.reason).status === 'done' && this.#recent?.agreed;
    const isOpen = isOwed || !(this.#promised || this.#typed);
    if (isPersons && (isOpen || (await request.followsInput(this.#actedAt)))) return send();
    if (ended) return this.#afterEnd(request);

    const inForce = await rules.inForce();
    const blocking = ruleFor(request.url, inForce, 'block');
    if (blocking) {
      if (cause || this.#isOpeningPage)
        this.#news.add(`Deskhand blocked a request of the page’s. Rule: ${describeRule(blocking)}.`);
      return request.refuse();
    }
    const asking = ruleFor(request.url, inForce, 'ask');
    const unasked = options().approval.mode === 'never' && !asking;
    if (!request.wasRefused() && (unasked || cause?.agreed)) return send();

    const { outgoing, finding } = await readRequest(request, log.secrets.redact);
    const insists = asking || request.wasRefused();
    const matter = insists ? undefined : matterOf(outgoing, finding, latest);
    if (matter && consent.cover && !isPersons && (await consent.covers(matter))) return send();
    const reviewable = finding.doubt && !insists;
    const review = reviewable ? await this.#review(request.key, outgoing, cause) : undefined;
    const overtaken = this.#asRetry(request, cause);
    if (overtaken) return overtaken;
    if (review?.verdict === 'harmless') {
      if (cause?.deferred)
        log.note({
          type: 'notice',
          level: 'info',
          text: `The reviewer let a request to ${siteOfRequest(request.url)} go: ${review.reason}`,
        });
      return send();
    }
    const findings = findingsAfter(review, [finding]);
    if (!isPersons)
      return this.#wait({
        request,
        outgoing,
        findings,
        cause,
        matter: matter && {
          ...matter,
          findings: [finding, ...findings.filter(({ risk }) => risk === 'pays')],
        },
      });
    // It may have been the person's own, just before their first click in the page.
    this.#news.add(
      `While the person had the desktop, a request to ${siteOfRequest(request.url)} was not sent.`,
    );
    return request.refuse();
  }

  /** Nobody can be asked any more. The answer may have counted on this request, so the person is told. */
  async #afterEnd(request: HeldRequest): Promise<void> {
    await request.refuse();
    const review = await this.#reviews.known(request.key, undefined);
    if (review?.verdict === 'harmless' || performance.now() > this.#actedAt + LATE_MS) return;
    const site = siteOfRequest(request.url);
    await this.#parts.log.warnOnce(
      `After the task had ended, the page tried to send something to ${site}, which was not sent. If the page had yet to save or send your work, finish that there.`,
    );
  }

  /** A try at what waits for the person, or was refused, shares its fate. Gives undefined for any other request. */
  #asRetry(request: HeldRequest, cause: Cause | undefined): Promise<void> | undefined {
    const first = this.#waiting.find((each) => each.request.key === request.key);
    if (first) return this.#wait({ ...first, request });
    // Only a new act can bring up again what was refused.
    return request.wasRefused() && (!cause || cause === this.#refusedAfter) ? request.refuse() : undefined;
  }

  #wait(waiting: Waiting): Promise<void> {
    this.#waiting.push(waiting);
    return this.#oneCardAtATime(() => this.#ask());
  }

  #review(key: string, request: Outgoing, cause: Cause | undefined): Promise<Review | undefined> | undefined {
    const { screenSignal, takeoverSignal } = this.#parts.controls;
    const known = this.#reviews.known(key, cause);
    // What the person does and sees in a take-over is not for a model.
    if (known || this.#isPersons) return known;
    return this.#reviews.review(key, request, cause, cause ? screenSignal : takeoverSignal);
  }

  /** One card for all that waits. */
  async #ask(): Promise<void> {
    if (this.#waiting.length === 0) return;
    await sleep(GATHER_MS);
    const shown = newestOfEach(this.#waiting);
    const isShown = ({ request }: Waiting): boolean => shown.some((each) => each.request.key === request.key);
    const sites = [...new Set(shown.map(({ request }) => siteOfRequest(request.url)))].join(' and ');
    const fault = await this.#showCard(shown, sites).then(
      () => undefined,
      (error: unknown) => error ?? true,
    );
    // A page that gave up waiting has tried again meanwhile, and only one of the tries may go.
    const answered = this.#waiting.filter(isShown);
    this.#waiting = this.#waiting.filter((each) => !isShown(each));
    if (fault) this.#refusedAfter = this.#latest?.cause;
    else this.#approvedAfter = this.#latest?.cause;
    const toSend = fault ? [] : newestOfEach(answered);
    const gone = await Promise.all(
      answered.map(async (each) =>
        toSend.includes(each)
          ? !(await each.request.send())
          : each.request.refuse({ forGood: Boolean(fault) }),
      ),
    );
    const what = `what the page tried to send to ${sites}`;
    if (gone.includes(true))
      this.#news.add(`The person approved ${what}, but the page had stopped waiting, so it was not sent.`);
    if (fault instanceof NotRun)
      this.#refusal = new NotRun(
        'denied',
        `The person denied ${what}, so it was not sent, whatever the page shows.`,
        fault.refused,
      );
    else if (fault) this.#news.add(`Nobody approved ${what}, so it was not sent.`);
  }

  async #showCard(shown: readonly Waiting[], sites: string): Promise<void> {
    const { controls, consent, screenshots } = this.#parts;
    const cause = shown.findLast((each) => each.cause)?.cause;
    const findings = shown.flatMap((each) => each.findings);
    const summary = `Let the page send ${shown.length > 1 ? counted(shown.length, 'request') : 'this'} to ${sites}`;
    const offer = findings.some(({ risk }) => risk === 'pays') ? undefined : cause?.deferred?.offer;
    await consent.ask({
      step: cause?.step,
      title: summary,
      summary,
      reason: findings[0]?.reason ?? '',
      findings,
      offer,
      about: shown.every(({ matter }) => matter) ? shown.flatMap(({ matter }) => matter ?? []) : undefined,
      sends: shown.map(({ outgoing }) => abridged(outgoing)),
      picture: await screenshots.take(controls.screenSignal),
    });
  }
}

const newestOfEach = (all: readonly Waiting[]): Waiting[] => [
  ...new Map(all.map((each) => [each.request.key, each])).values(),
];
