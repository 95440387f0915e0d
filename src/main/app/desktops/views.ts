import { randomUUID } from 'node:crypto';
import type { LiveFrame, LiveInput, LiveSource } from '../../../shared/ipc/desktops.ts';
import { Failure } from '../../../shared/problem.ts';
import { isLive } from '../../../shared/sessions/summary.ts';
import type { Core } from '../../core.ts';
import { desktopKey } from '../../desktop/private/private-desktops.ts';
import type { LiveCaptureOptions } from '../../screen/live/live-capture.ts';
import type { LiveView } from '../../screen/live/live-view.ts';
import { steeringFor } from '../steering.ts';

/** The page loads one picture while it asks for the next two. */
const KEPT_PICTURES = 3;

type Parts = Pick<Core, 'desktops' | 'runner' | 'store' | 'paths'>;

interface Subject extends LiveCaptureOptions {
  /** Of a private desktop. */
  key?: string;
  /** The session whose task has the display, if any has. */
  user(): string | undefined;
}

interface OpenView {
  live: LiveView;
  subject: Subject;
  pictures: Map<string, Uint8Array>;
  letSleep?(): void;
  /** Set while the person is using a private desktop through it, so that no task starts under their hands. */
  letTasksIn?(): void;
}

function letGoOf(view: OpenView): Promise<void> {
  view.letTasksIn?.();
  view.letTasksIn = undefined;
  return view.live.letGo();
}

/** The live views that the page has open, and who may use the desktops through them. */
export class Views {
  readonly #core: Parts;
  readonly #urlOf: (name: string) => string;
  readonly #open = new Map<string, OpenView>();
  /** Other processes' sessions that the person has taken over. Their controls cannot be read at each key. */
  readonly #takenOver = new Set<string>();
  /** Counts the times that all were closed, to catch one that was still opening. */
  #page = 0;

  constructor(core: Parts, urlOf: (name: string) => string) {
    this.#core = core;
    this.#urlOf = urlOf;
  }

  async open(source: LiveSource): Promise<string> {
    const page = this.#page;
    const subject =
      'desktop' in source ? this.#private(source.desktop) : await this.#ofSession(source.session);
    const { key, user: _, ...options } = subject;
    const { openLiveView } = await import('../../screen/live/live-view.ts');
    const live = await openLiveView(options);
    const id = randomUUID();
    const letSleep = key === undefined ? undefined : this.#core.desktops.private.keepAwake(key);
    this.#open.set(id, { live, subject, pictures: new Map(), letSleep });
    if (page !== this.#page) await this.close(id);
    return id;
  }

  async next(id: string): Promise<LiveFrame | null> {
    const view = this.#open.get(id);
    const shot = await view?.live.next();
    if (!view || !shot) return null;
    const { area, pointer, own, patch } = shot;
    const frame = { size: { width: area.width, height: area.height }, pointer, own };
    if (!patch) return frame;
    const name = randomUUID();
    view.pictures.set(name, patch.png);
    for (const old of [...view.pictures.keys()].slice(0, -KEPT_PICTURES)) view.pictures.delete(old);
    return { ...frame, patch: { rect: patch.rect, url: this.#urlOf(name) } };
  }

  /** Pictures are only ever in memory. */
  picture(name: string): Uint8Array | undefined {
    return [...this.#open.values()].find(({ pictures }) => pictures.has(name))?.pictures.get(name);
  }

  async relay(id: string, input: LiveInput): Promise<boolean> {
    const view = this.#open.get(id);
    if (!view || !this.#isThePersons(view)) return false;
    if (input.type === 'let-go') return letGoOf(view).then(() => true);
    const { key } = view.subject;
    if (key !== undefined && input.type !== 'move')
      view.letTasksIn ??= this.#core.desktops.private.holdForPerson(key);
    return view.live.send(input);
  }

  /** Lets the person's input arrive, and then releases what they hold: in one session's views, or in all. */
  async letGo(session?: string): Promise<void> {
    const views = [...this.#open.values()].filter(({ subject }) => !session || subject.user() === session);
    await Promise.all(views.map(letGoOf));
  }

  /** Asks whichever process runs the session whether its desktop is the person's now. */
  async checkTakeOver(session: string): Promise<boolean> {
    const steering = await steeringFor(this.#core, session);
    const isTakenOver = (await steering?.isTakenOver().catch(() => false)) ?? false;
    if (isTakenOver && !this.#core.runner.get(session)) this.#takenOver.add(session);
    else this.#takenOver.delete(session);
    return isTakenOver;
  }

  /** Call when a task may have taken a desktop back, or moved its pointer. */
  review(): void {
    for (const session of this.#takenOver)
      this.checkTakeOver(session).catch(() => this.#takenOver.delete(session));
    for (const view of this.#open.values()) {
      view.live.nudge();
      if (!this.#isThePersons(view)) void view.live.interrupt();
    }
  }

  async close(id: string): Promise<void> {
    const view = this.#open.get(id);
    this.#open.delete(id);
    view?.letSleep?.();
    view?.letTasksIn?.();
    await view?.live.close();
  }

  async closeAll(): Promise<void> {
    this.#page++;
    await Promise.all([...this.#open.keys()].map((id) => this.close(id)));
  }

  #isThePersons({ subject }: OpenView): boolean {
    const session = subject.user();
    if (session === undefined) return true;
    const controls = this.#core.runner.get(session)?.run.controls;
    if (!controls) return this.#takenOver.has(session);
    return controls.pauseReason === 'takeover' && !controls.signal.aborted;
  }

  #private(key: string): Subject {
    const { private: desktops } = this.#core.desktops;
    const address = desktops.list().find((desktop) => desktop.key === key)?.address;
    if (!address) throw new Failure('That private desktop is not open.', 'Open it from Desktops.');
    return {
      address,
      shared: false,
      key,
      user: () => desktops.list().find((one) => one.key === key)?.usedBy,
    };
  }

  async #ofSession(session: string): Promise<Subject> {
    const { options, status } = await this.#core.store.summary(session);
    const spec = options.desktop;
    if (spec.type === 'private') {
      const steering = this.#core.runner.get(session) ? undefined : await steeringFor(this.#core, session);
      const address = await steering?.address();
      return address
        ? { address, shared: false, user: () => session }
        : this.#private(desktopKey(spec, session));
    }
    if (!isLive(status))
      throw new Failure('This task has ended.', 'Its steps show what the screen was like.');
    const { display, xauthority, monitor } = spec;
    return { address: { display, xauthority }, monitor, shared: true, user: () => session };
  }
}
