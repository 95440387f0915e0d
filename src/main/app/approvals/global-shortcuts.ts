import { app, globalShortcut } from 'electron';
import {
  GLOBAL_SHORTCUTS,
  type RegisteredShortcuts,
  type ShortcutName,
  shortcutLabel,
} from '../../../shared/shortcuts.ts';
import { anyKeyDown } from '../../screen/x11/focus.ts';
import { sleep } from '../../util/waiting.ts';
import type { PanelContext } from '../context.ts';
import { steeringFor } from '../steering.ts';
import type { PanelPlace } from './panel-place.ts';
import type { ShownCard } from './shown-card.ts';
import { stopEverything } from './stop-everything.ts';

/** A press this soon after another is its repeat, or the same press heard by the other route. */
const REPEAT_MS = 700;
/** Keys that are held for longer than this answer nothing. */
const LONGEST_HOLD_MS = 10_000;
const POLL_MS = 15;

/** It holds the table of keysyms, which the window's start does without. */
const loadChords = () => import('../../screen/x11/chords.ts');

/** Gives the shortcuts that did register. */
export function registerShortcuts(
  context: PanelContext,
  place: PanelPlace,
  card: ShownCard,
): RegisteredShortcuts {
  const { core, feed, log, quitting } = context;
  const registered: RegisteredShortcuts = {};
  let pressedAt = Number.NEGATIVE_INFINITY;
  let answering = false;

  /** The card is chosen as the keys go down, and answered once they are up, so that none leaks into the action. */
  async function answer(decision: 'approve' | 'deny'): Promise<void> {
    const start = performance.now();
    const [request, x] = await Promise.all([card.inSight(), place.display()]);
    while (x && (await anyKeyDown(x))) await sleep(POLL_MS, quitting);
    if (performance.now() - start > LONGEST_HOLD_MS) return;
    if (request) await (await steeringFor(core, request.session))?.answer({ id: request.id, decision });
    // Showing the card lets the next press answer it.
    else if (
      core.runner.all().some(({ run }) => run.controls.waiting) ||
      feed.live().some(({ options, status }) => options.client && status === 'waiting')
    )
      await place.reveal();
  }

  async function obey(name: ShortcutName): Promise<void> {
    if (name === 'stop') return stopEverything(context);
    const repeated = answering || performance.now() - pressedAt < REPEAT_MS;
    pressedAt = performance.now();
    if (repeated) return;
    answering = true;
    await answer(name).finally(() => {
      answering = false;
    });
  }

  function onPress(name: ShortcutName): void {
    if (!registered[name] || quitting.aborted) return;
    obey(name).catch((error) => quitting.aborted || log.error(`The ${name} shortcut`, error));
  }

  for (const name of Object.keys(GLOBAL_SHORTCUTS) as ShortcutName[]) {
    const label = shortcutLabel(name);
    if (!isUnheard() && globalShortcut.register(label, () => onPress(name))) registered[name] = label;
  }
  quitting.addEventListener('abort', () => globalShortcut.unregisterAll());

  // While a menu or a drag holds the keyboard the shortcuts above do not fire, so tasks get a second route.
  async function listen() {
    const [x, { listenForChords }] = await Promise.all([place.display(), loadChords()]);
    return x && listenForChords(x, GLOBAL_SHORTCUTS, onPress);
  }
  let listening: ReturnType<typeof listen> | undefined;
  function listenWhileLive(): void {
    if (feed.live().length > 0) listening ??= listen();
    listening?.then((hear) => hear?.(feed.live().length > 0)).catch(() => {});
  }
  feed.listen(listenWhileLive);
  listenWhileLive();
  return registered;
}

/** Through XWayland a shortcut registers, but fires only while an X11 program has the focus. */
function isUnheard(): boolean {
  return Boolean(process.env.WAYLAND_DISPLAY) && app.commandLine.getSwitchValue('ozone-platform') === 'x11';
}
