import type { OpenWindow, Windows } from '../../screen/accessibility/queries.ts';
import type { WindowVerb } from '../../screen/x11/arranging.ts';
import { sleep } from '../../util/waiting.ts';
import { placeOf, quoted } from '../computer/wording.ts';
import { type Action, plainAction } from '../tool.ts';
import { type Sight, type Wanted, wholeWindow } from './sight.ts';

const VERBS = { raise: 'Raise', maximize: 'Maximise', close: 'Close', read: 'Read' };
/** Editors put a file's whole path in their title, which would crowd its name out of the timeline. */
const FOLDERS = /(?<=^|[\s*(])~?\/(\S+\/)*/g;
const POLL_MS = 40;
const OBEY_MS = { raise: 3000, maximize: 3000, close: 10_000 };

const titleFor = (verb: keyof typeof VERBS, name: string | undefined): string =>
  `${VERBS[verb]} ${name ? quoted(name.replace(FOLDERS, ''), 60) : 'the window'}`;

export function listAction(sight: Sight): Action {
  return plainAction({ kind: 'look', title: 'List the windows', effect: { type: 'none' } }, ({ signal }) =>
    sight.report('', undefined, signal),
  );
}

export function readAction(sight: Sight, name: string | undefined, wanted: Wanted): Action {
  return {
    title: titleFor('read', name),
    async describe(signal) {
      const window = await sight.choose(name, signal);
      const title = wanted.find ? `Find ${quoted(wanted.find)}` : titleFor('read', window.title);
      return {
        kind: 'look',
        title,
        summary: title,
        place: placeOf(wholeWindow(window)),
        effect: { type: 'none' },
      };
    },
    async run({ signal }) {
      return sight.report('', await sight.readCurrent(name, signal), signal, wanted);
    },
  };
}

/** The window itself, or the dialog that is in front of it. */
function frontOf(id: number, all: OpenWindow[]): OpenWindow | undefined {
  const dialog = all.find(({ parent, focused }) => parent === id && focused);
  return dialog ?? all.find((each) => each.id === id);
}

export function arrangeAction(
  sight: Sight,
  windows: Windows,
  verb: WindowVerb,
  name: string | undefined,
): Action {
  let described: OpenWindow | undefined;

  async function describe(signal: AbortSignal): Promise<OpenWindow> {
    described ??= await sight.choose(name, signal);
    return described;
  }

  return {
    title: titleFor(verb, name),
    async describe(signal) {
      const window = await describe(signal);
      const target = wholeWindow(window);
      const place = placeOf(target);
      const area = window.hidden ? undefined : sight.scale.rectToPicture(window.bounds);
      return {
        kind: 'click',
        title: titleFor(verb, window.title),
        summary: `${VERBS[verb]} the window ${quoted(window.title, 120)}${place ? ` of ${place}` : ''}`,
        place,
        mark: area && { type: 'area', area },
        effect: { type: 'window', verb, target },
        subject: window.program,
      };
    },
    async recheck(signal) {
      const { id, title } = await describe(signal);
      const now = (await sight.windows(signal)).find((each) => each.id === id);
      if (!now) return `The window ${quoted(title, 80)} has closed.`;
      return now.title === title || verb !== 'close'
        ? null
        : `The window is now titled ${quoted(now.title, 80)}.`;
    },
    async run({ signal }) {
      const { id, title, program } = await describe(signal);
      const before = new Set((await sight.windows(signal)).map((each) => each.id));
      const question = (all: OpenWindow[]): OpenWindow | undefined =>
        all.find((each) => !before.has(each.id) && (each.parent === id || each.program === program));
      const isDone = (all: OpenWindow[]): boolean => {
        const own = all.find((each) => each.id === id);
        if (verb === 'close') return !own || question(all) !== undefined;
        return Boolean(frontOf(id, all)?.focused && !own?.hidden && (verb === 'raise' || own?.maximized));
      };
      await windows.ask(id, verb);
      let all = await sight.windows(signal);
      for (const end = performance.now() + OBEY_MS[verb]; !isDone(all) && performance.now() < end; ) {
        await sleep(POLL_MS, signal);
        all = await sight.windows(signal);
      }
      if (verb === 'close' && !all.some((each) => each.id === id))
        return sight.report(`Closed ${quoted(title, 120)}.`, undefined, signal);
      const reading = await sight.readSettled((now) => question(now) ?? frontOf(id, now), signal);
      if (!reading) return sight.report(`${quoted(title, 120)} has closed.`, undefined, signal);
      if (isDone(all))
        return sight.report(
          verb === 'close' ? 'It is still open, and its program asks:' : '',
          reading,
          signal,
        );
      const news = verb === 'close' ? 'It has not closed.' : `The window manager did not ${verb} it.`;
      return { ...(await sight.report(news, reading, signal)), failed: true };
    },
  };
}
