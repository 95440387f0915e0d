import { isDeepStrictEqual } from 'node:util';
import type { Point, Rect, Size } from '../../shared/geometry.ts';
import type { Picture } from '../../shared/pictures.ts';
import { Failure } from '../../shared/problem.ts';
import type { Redactor } from '../secrets/redactor.ts';
import { entryUrl } from '../util/entry.ts';
import { contains, intersection } from '../util/rects.ts';
import { ended } from '../util/stages.ts';
import { startThread, type Thread } from '../util/threads.ts';
import { inTurn, unlessAborted } from '../util/waiting.ts';
import type { SecretPlaces } from './accessibility/queries.ts';
import type { CaptureMethod } from './capture/capture.ts';
import { lateDrawing } from './capture/late-drawing.ts';
import type { Sample, Settled } from './capture/watcher.ts';
import { type Input, InputSender } from './input/input.ts';
import { openKeyboard } from './input/keymap.ts';
import type { InputRoute } from './input/strokes.ts';
import { splitIntoPassages } from './input/typing.ts';
import { restoreInputMethods, suspendInputMethods } from './input-method/index.ts';
import { LayoutWatch } from './layout.ts';
import { takeOwnership } from './ownership.ts';
import { Covers } from './secret-covers.ts';
import type { WatcherThread } from './watcher.entry.ts';
import type { DisplayAddress } from './x11/address.ts';
import { connectDisplay, type XConnection } from './x11/connection.ts';
import { findFocus, ping, windowBounds } from './x11/focus.ts';
import { watchLaunch } from './x11/launch.ts';
import { EVENT_MASK } from './x11/protocol.ts';

export interface ScreenOptions {
  /** By default the primary monitor, or else the first. */
  monitor?: string;
  capture: CaptureMethod;
  input?: InputRoute;
  /** The process from which all of a private desktop's programs descend. */
  pid?: number;
}

/** What is known of where input lands. */
export interface Aim {
  /** The thing clicked, whose highlight is not taken for the result. */
  control?: Rect;
  /** It is a click on something of the window manager's, which may start a program. */
  mayLaunch?: boolean;
}

/** One monitor of a display that this process owns. Points and rectangles are in pixels of the whole display. */
export interface Screen {
  /** The monitor, or the whole display. It changes only in `acceptLayout`. */
  readonly area: Rect;
  /** Aborts, with a Failure as its reason, when the display goes away. Closing does not abort it. */
  readonly gone: AbortSignal;
  /** True between a press of the left button and its release. */
  readonly buttonHeld: boolean;
  /** The listener is called once when the monitors change. Input is then refused until `acceptLayout`. */
  onLayoutChange(listener: () => void): () => void;
  acceptLayout(): Promise<void>;
  /** Sets what `ready` waits for. The panel uses it to get out of the way. */
  beforeUse(prepare: (signal: AbortSignal) => Promise<void>): void;
  /** From now on, every picture has these secrets covered where Deskhand has typed them. */
  cover(secrets: Redactor, places: SecretPlaces): void;
  /** Call it before finding out what is on the screen, other than by a picture. */
  ready(signal: AbortSignal): Promise<void>;
  /** Whether input at a point, or else at the keyboard focus, would reach one of Deskhand's own windows. */
  reachesOwn(point: Point | undefined, signal: AbortSignal): Promise<boolean>;
  /** A Failure when the pointer is outside the area. */
  pointer(): Promise<Point>;
  picture(size: Size, signal: AbortSignal): Promise<Picture>;
  /** A picture, and what has changed since the last input began or this was last called. */
  review(size: Size, signal: AbortSignal): Promise<Settled>;
  zoom(region: Rect, size: Size, signal: AbortSignal): Promise<Picture>;
  /** Keeps the pixels of a region inside the area, for `hasChanged`. */
  sample(region: Rect, signal: AbortSignal): Promise<Sample>;
  /** Carets, highlights and what was already moving are no change. */
  hasChanged(sample: Sample, signal: AbortSignal): Promise<boolean>;
  /** Sends input, and waits for the screen to settle. After a rejection nothing is held. */
  perform(input: Input, view: Aim & { size: Size }, signal: AbortSignal): Promise<Settled>;
  /** Interrupts any input that is being sent, and lets go of every key and button. A drag is cancelled, not dropped. */
  releaseInput(): Promise<void>;
  close(): Promise<void>;
}

/** Takes the display, or throws DesktopBusy, and clears up whatever a crashed run left held or remapped. */
export async function openScreen(address: DisplayAddress, options: ScreenOptions): Promise<Screen> {
  const x = await connectDisplay(address);
  let disown: (() => Promise<void>) | undefined;
  let thread: Thread<WatcherThread> | undefined;
  try {
    disown = await takeOwnership(x);
    thread = startThread<WatcherThread>(entryUrl(import.meta.url, 'watcher'));
    await x.request('ChangeWindowAttributes', x.root, {
      eventMask: EVENT_MASK.structure | EVENT_MASK.substructure,
    });
    const sender = new InputSender(await openKeyboard(x), options.input);
    await sender.release();
    await restoreInputMethods(x);
    const layout = await LayoutWatch.open(x, options.monitor);
    await thread.remote.watch(address, layout.area, options.capture, options.pid);
    return createScreen({ x, disown, thread, sender, layout, options });
  } catch (error) {
    await disown?.().catch(() => {});
    x.close();
    await thread?.close();
    throw error;
  }
}

/** How long a busy program gets to read its keys before the input method is back. */
const READING_MS = 10_000;

/** Input methods leave shortcuts alone. */
function mayBeComposed(input: Input): boolean {
  return 'chord' in input ? !/^(ctrl|alt|super)$/.test(input.chord[0] ?? '') : input.type === 'text';
}

interface Sent extends Pick<Settled, 'doubt'> {
  /** An input method has been turned off. */
  suspended: boolean;
}

interface Parts {
  x: XConnection;
  disown(): Promise<void>;
  thread: Thread<WatcherThread>;
  sender: InputSender;
  layout: LayoutWatch;
  options: ScreenOptions;
}

function createScreen({ x, disown, thread, sender, layout, options }: Parts): Screen {
  const watcher = thread.remote;
  const covers = new Covers(watcher);
  const oneAtATime = inTurn();
  const gone = new AbortController();
  let sending: AbortController | undefined;
  let closing: Promise<void> | undefined;
  let prepare: ((signal: AbortSignal) => Promise<void>) | undefined;
  x.gone.addEventListener('abort', () => closing || gone.abort(x.gone.reason));

  /** Whatever went wrong, the loss of the display explains it better. */
  async function explained<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> {
    signal.throwIfAborted();
    x.gone.throwIfAborted();
    try {
      return await unlessAborted(work(), signal);
    } catch (error) {
      if (!signal.aborted) await x.sync();
      throw error;
    }
  }

  async function assertInside(input: Input): Promise<void> {
    await layout.assertUnchanged();
    if ('at' in input) {
      if (contains(layout.area, input.at) && (input.type !== 'drag' || contains(layout.area, input.to)))
        return;
      throw new Failure('That point is off the screen.', 'Take a new screenshot, and aim inside it.');
    }
    const focus = layout.partial ? await findFocus(x) : undefined;
    const bounds = focus && (await windowBounds(x, focus.window));
    if (!bounds || intersection(bounds, layout.area)) return;
    throw new Failure(
      'The keyboard focus is in a window on another monitor.',
      'Click a window on this screen first.',
    );
  }

  /** The judge refuses these too, but the person may have brought the panel forward since. */
  async function assertNotOwn(input: Input): Promise<void> {
    const places = input.type === 'drag' ? [input.at, input.to] : ['at' in input ? input.at : undefined];
    if (!(await Promise.all(places.map((place) => watcher.reachesOwn(place)))).includes(true)) return;
    throw new Failure(
      'Deskhand’s own window is in the way, so nothing was done.',
      'Click the window that you mean first.',
    );
  }

  async function ready(signal: AbortSignal): Promise<void> {
    if (prepare) await unlessAborted(prepare(signal), signal);
  }

  async function covered(settled: Settled, signal: AbortSignal): Promise<Settled> {
    return { ...settled, picture: await covers.over(settled.picture, signal) };
  }

  /** A lost display holds nothing. */
  const release = (): Promise<void> =>
    sender
      .release()
      .then(() => restoreInputMethods(x))
      .catch((error) => {
        if (!x.gone.aborted) throw error;
      });

  let drawn: ReturnType<typeof lateDrawing> | undefined;

  async function type(text: string, signal: AbortSignal): Promise<boolean> {
    let seen = true;
    for (const passage of splitIntoPassages(text)) {
      if (passage.restMs > 0) {
        await unlessAborted(watcher.rest(passage.restMs), signal);
        if (await watcher.reachesOwn(undefined)) {
          throw new Failure(
            'Deskhand’s own window took the focus, so only the start of the text was typed.',
            'Click the window that you mean, and look at what arrived.',
          );
        }
      }
      if (!(await sender.type(passage.text, signal))) seen = false;
    }
    return seen;
  }

  async function send(input: Input, signal: AbortSignal): Promise<Sent> {
    const current = new AbortController();
    const stop = (): void => current.abort(signal.aborted ? signal.reason : x.gone.reason);
    for (const source of [signal, x.gone]) source.addEventListener('abort', stop);
    sending = current;
    try {
      const { changed = false, composing } = mayBeComposed(input) ? await suspendInputMethods(x) : {};
      await explained(() => Promise.all([assertInside(input), assertNotOwn(input), watcher.begin()]), signal);
      ended('checks');
      let seen = true;
      if (input.type === 'text') seen = await type(input.text, current.signal);
      else await sender.send(input, current.signal);
      ended('input');
      const focus = changed ? await findFocus(x) : undefined;
      if (focus?.pings && !(await ping(x, focus.window, READING_MS, current.signal))) seen = false;
      // Fcitx is on or off for each field, and these keys may have led to another.
      const moved = input.type === 'text' && /[\t\r\n]./.test(input.text);
      const stayedOn = moved && (await suspendInputMethods(x)).changed;
      const doubt = composing || stayedOn ? 'composed' : seen ? undefined : 'unseen';
      return { suspended: changed || stayedOn, doubt };
    } catch (error) {
      await release();
      throw x.gone.aborted && !signal.aborted ? x.gone.reason : error;
    } finally {
      for (const source of [signal, x.gone]) source.removeEventListener('abort', stop);
    }
  }

  function releaseInput(): Promise<void> {
    sending?.abort(
      new Failure('The action was interrupted before it finished.', 'Look at the screen before going on.'),
    );
    return oneAtATime(release);
  }

  async function close(): Promise<void> {
    await releaseInput()
      .then(disown)
      .catch(() => {});
    x.close();
    await watcher.stop().catch(() => {});
    await thread.close();
  }

  return {
    get area() {
      return layout.area;
    },
    get buttonHeld() {
      return sender.buttonHeld;
    },
    gone: gone.signal,
    onLayoutChange: (listener) => layout.onChange(listener),
    async acceptLayout() {
      const before = layout.area;
      await layout.accept();
      if (!isDeepStrictEqual(before, layout.area))
        await watcher.watch(x.address, layout.area, options.capture, options.pid);
    },
    async pointer() {
      const { rootX, rootY, sameScreen } = await x.request('QueryPointer', x.root);
      if (sameScreen && contains(layout.area, { x: rootX, y: rootY })) return { x: rootX, y: rootY };
      throw new Failure(
        'The pointer is on another monitor.',
        'Move it onto this screen first, or give a coordinate.',
      );
    },
    beforeUse(given) {
      prepare = given;
    },
    cover: (secrets, places) => covers.use(secrets, places),
    ready: (signal) => ready(signal).then(() => explained(() => watcher.finishRest(), signal)),
    reachesOwn: (point, signal) => explained(() => watcher.reachesOwn(point), signal),
    picture: (size, signal) =>
      explained(async () => {
        await Promise.all([ready(signal), drawn?.(signal)]);
        return covers.over(await watcher.picture(size), signal);
      }, signal),
    review: (size, signal) =>
      explained(() => ready(signal).then(async () => covered(await watcher.review(size), signal)), signal),
    zoom: (region, size, signal) =>
      explained(async () => {
        await drawn?.(signal);
        return covers.over(await watcher.zoom(region, size), signal, region);
      }, signal),
    sample: (region, signal) => explained(() => watcher.sample(region), signal),
    hasChanged: (sample, signal) => explained(() => watcher.hasChanged(sample), signal),
    async perform(input, { size, control, mayLaunch }, signal) {
      const launch = mayLaunch && 'at' in input && (await explained(() => watchLaunch(x, input.at), signal));
      const { suspended, doubt } = await oneAtATime(() => send(input, signal));
      drawn = lateDrawing(x);
      try {
        const waiting = launch && !(await explained(() => launch(signal), signal));
        const plain = await explained(
          () => watcher.settle(size, { control, typed: input.type === 'text' }),
          signal,
        );
        // Not sooner: a program hands its keys to the input method after it has read them.
        if (suspended) await oneAtATime(() => restoreInputMethods(x));
        const settled = await explained(() => covered(plain, signal), signal);
        return waiting ? { ...settled, pending: 'launch' } : { ...settled, doubt };
      } catch (error) {
        watcher.cancel().catch(() => {});
        await oneAtATime(release);
        throw error;
      }
    },
    releaseInput,
    close() {
      closing ??= close();
      return closing;
    },
  };
}
