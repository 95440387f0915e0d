import type { Picture, PictureRef } from '../../shared/pictures.ts';
import type {
  EventBody,
  LiveUpdate,
  SessionEvent,
  ShownEvent,
  StoredBlock,
} from '../../shared/sessions/events.ts';
import { isShown } from '../../shared/sessions/shown.ts';
import { blockHoldsSecret, redactRecord } from '../secrets/records.ts';
import { storedCopy } from '../secrets/sealed-copies.ts';
import type { SecretSet } from '../secrets/secret-set.ts';
import type { Store } from '../store/store.ts';

export interface SessionObserver {
  /** Called once the event is on disk. */
  onEvent?(event: ShownEvent): void;
  onLive?(update: LiveUpdate): void;
}

const ARRIVING_LENGTH = 20_000;

type WithoutSession<Update> = Update extends unknown ? Omit<Update, 'session'> : never;

function personsWordsIn(event: SessionEvent): string[] {
  switch (event.type) {
    case 'session_started':
      // A site or a file that a client names is not one that the person has named.
      if (event.options.client) return [];
      return [event.task, ...Object.values(event.options.routine?.values ?? {})];
    case 'person_said':
      return [event.text];
    case 'question_closed':
      return event.reply ? [event.reply] : [];
    case 'approval_answered':
      return event.decision === 'approve' && event.note ? [event.note] : [];
    default:
      return [];
  }
}

/** The one way by which a running session writes. Nothing passes it with a secret's value in it. */
export class SessionLog {
  readonly session: string;
  readonly store: Store;
  readonly secrets: SecretSet;
  /** The end of the text that is arriving now, for a window that opens in the middle of it. */
  arriving: LiveUpdate | undefined;
  /** The task, and all that the person has said since. */
  personsWords: string[] = [];
  readonly #observer: SessionObserver;
  readonly #warned = new Set<string>();
  readonly #broken = new AbortController();

  constructor(session: string, store: Store, secrets: SecretSet, observer: SessionObserver) {
    this.session = session;
    this.store = store;
    this.secrets = secrets;
    this.#observer = observer;
  }

  /** Aborts when something could not be written. The session must then end. */
  get broken(): AbortSignal {
    return this.#broken.signal;
  }

  /** Records the events together, in the order of the calls. */
  async append(...bodies: EventBody[]): Promise<void> {
    const redacted = bodies.map((body) => this.redacted(body));
    const events = await this.#written(this.store.append(this.session, redacted));
    this.personsWords.push(...events.flatMap(personsWordsIn));
    for (const event of events.filter(isShown)) this.#observer.onEvent?.(event);
  }

  /** Takes in what they said before the session was resumed. */
  async recallPersonsWords(): Promise<void> {
    const types = ['session_started', 'person_said', 'question_closed', 'approval_answered'] as const;
    this.personsWords = (await this.store.events(this.session, { types })).flatMap(personsWordsIn);
  }

  /** Records what nothing waits for. A fault shows in `broken`. */
  note(...bodies: EventBody[]): void {
    this.append(...bodies).catch(() => {});
  }

  /** Notes a warning, unless the session has had it. */
  async warnOnce(text: string): Promise<void> {
    if (this.#warned.has(text)) return;
    this.#warned.add(text);
    const notices = await this.store.events(this.session, { types: ['notice'] });
    if (!notices.some((event) => event.type === 'notice' && event.text === text))
      await this.append({ type: 'notice', level: 'warning', text });
  }

  /** Shows text as it arrives. Call `end` for the part that was held back in case a secret began there. */
  liveText(update: (text: string) => WithoutSession<LiveUpdate>): { write(text: string): void; end(): void } {
    const stream = this.secrets.stream();
    let tail = '';
    const send = (text: string): void => {
      if (!text) return;
      tail = (tail + text).slice(-ARRIVING_LENGTH);
      this.arriving = { ...update(tail), session: this.session };
      this.live(update(text));
    };
    const end = (): void => {
      send(stream.end());
      this.arriving = undefined;
    };
    return { write: (text) => send(stream.write(text)), end };
  }

  live(update: WithoutSession<LiveUpdate>): void {
    this.#observer.onLive?.({ ...update, session: this.session });
  }

  putPicture(picture: Picture): Promise<PictureRef> {
    return this.#written(this.store.putPicture(this.session, picture));
  }

  async keep(content: string | Uint8Array): Promise<string> {
    const bytes =
      typeof content === 'string'
        ? Buffer.from(this.secrets.redact(content))
        : await storedCopy(content, this.secrets);
    return this.#written(this.store.blobs.put(this.session, bytes));
  }

  redacted<Body extends EventBody>(body: Body): Body {
    return redactRecord(body, this.secrets.redact);
  }

  /** Whether a block of the model's holds a secret's value. It is told none, but may read one off the screen. */
  holdsSecret(block: StoredBlock): boolean {
    return blockHoldsSecret(block, this.secrets.redact);
  }

  #written<T>(writing: Promise<T>): Promise<T> {
    writing.catch((error: unknown) => this.#broken.abort(error));
    return writing;
  }
}
