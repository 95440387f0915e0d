import { fold } from '../../../shared/folding.ts';
import { Failure } from '../../../shared/problem.ts';
import type { Desktop } from '../../desktop/desktop.ts';
import type { Shown } from '../../screen/accessibility/queries.ts';
import { sleep } from '../../util/waiting.ts';
import { pointerAction } from '../computer/pointer-actions.ts';
import { quoted } from '../computer/wording.ts';
import { type Action, plainAction } from '../tool.ts';
import { holds, outline } from './outline.ts';
import type { Reading, Sight } from './sight.ts';

/* Actions that wait for what they name, so that a batch can go on into a menu or a dialog that has yet to open. */

const POLL_MS = 120;
const PATIENCE_MS = { click: 5000, wait: 15_000, whileBusy: 30_000 };

interface Sought {
  title?: string;
  find?: string;
}

const plainName = (name: string): string =>
  fold(name)
    .replace(/[\s.:]+$/, '')
    .replace(/\s+/g, ' ')
    .trim();

/** Looks until `pick` finds something. Otherwise it throws, and says what is there instead. */
async function awaited<Found>(
  sight: Sight,
  { title, find }: Sought,
  patienceMs: number,
  pick: (reading: Reading) => Found | undefined,
  signal: AbortSignal,
): Promise<Found> {
  for (const start = performance.now(); ; await sleep(POLL_MS, signal)) {
    const window = await sight.choose(title, signal).catch((error: unknown) => {
      if (!(error instanceof Failure) || performance.now() - start > patienceMs) throw error;
    });
    if (!window) continue;
    const reading = await sight.read(window, signal);
    const found = window.hidden ? undefined : pick(reading);
    if (found) return found;
    const isBusy = reading.contents.state === 'busy';
    if (performance.now() - start < (isBusy ? PATIENCE_MS.whileBusy : patienceMs)) continue;
    const what = find ? `${quoted(find)} is not to be found` : 'Nothing shows';
    const hasList = sight.shown(reading).some(({ table, role }) => table || role === 'list item');
    throw new Failure(
      `${what} in the window ${sight.words(window)}.`,
      reading.contents.state === 'read'
        ? `${hasList ? 'A row that is out of sight must be scrolled to first. ' : ''}It has:\n${sight.contents(reading, { pictured: false }).text}`
        : 'Its program does not describe it now, so go by a screenshot.',
    );
  }
}

export function waitAction(sight: Sight, sought: Sought, brief = false): Action {
  const { title, find } = sought;
  if (!title && !find) throw new Failure('window was not told what to wait for.', 'Give a title or find.');
  const shows = (reading: Reading): Reading | undefined =>
    !find || sight.shown(reading).some((each) => holds(each, find)) ? reading : undefined;
  return plainAction(
    { kind: 'look', title: `Wait for ${quoted(find || title || '')}`, effect: { type: 'none' } },
    async ({ signal }) => {
      const { window } = await awaited(sight, sought, PATIENCE_MS.wait, shows, signal);
      const settled = await sight.readSettled((all) => all.find(({ id }) => id === window.id), signal);
      const result = await sight.report('', settled, signal);
      return brief && settled ? { ...result, content: [`Window ${sight.words(settled.window)}`] } : result;
    },
  );
}

/** An open menu comes before the window under it, and a control before mere words. */
function controlsNamed(sight: Sight, reading: Reading, name: string): Shown[] {
  const isNamed = (each: Shown): boolean =>
    !each.states.disabled && [each.name, each.value ?? ''].some((text) => plainName(text) === name);
  const inMenu = sight.shown(reading, 'menu').filter(isNamed);
  const all = inMenu.length > 0 ? inMenu : sight.shown(reading).filter(isNamed);
  const controls = all.filter(({ role }) => role !== 'static');
  return controls.length > 0 ? controls : all;
}

/** It is an ordinary click on the control's middle, and is described and judged by what is really there. */
export function clickAction(sight: Sight, desktop: Desktop, sought: Sought): Action {
  const { find = '' } = sought;
  const name = plainName(find);
  if (!name) throw new Failure('window was not told what to click.', 'Give the control’s name as find.');
  let click: Action | undefined;

  async function aim(signal: AbortSignal): Promise<Action> {
    let last = '';
    // A menu or a dialog may still be moving into place.
    const atRest = (reading: Reading): Shown[] | undefined => {
      const [found, before] = [controlsNamed(sight, reading, name), last];
      last = JSON.stringify(found.map(({ bounds }) => bounds));
      return found.length > 0 && last === before ? found : undefined;
    };
    const found = await awaited(sight, sought, PATIENCE_MS.click, atRest, signal);
    const [place, ...others] = found.map(({ bounds }) => sight.locate(bounds));
    if (!place || others.some(({ x, y }) => x !== place.x || y !== place.y)) {
      throw new Failure(
        `Several controls are named ${quoted(find)}, so none was clicked.`,
        `Click one by its position:\n${outline(found, (bounds) => sight.locate(bounds), name)}`,
      );
    }
    return pointerAction({ action: 'left_click', coordinate: [place.x, place.y] }, desktop, sight.scale);
  }

  return {
    title: `Click ${quoted(find)}`,
    async describe(signal) {
      click = await aim(signal);
      return click.describe(signal);
    },
    recheck: async (signal) => (await click?.recheck?.(signal)) ?? null,
    async run(context) {
      if (!click) throw new Error('The click was not described');
      return click.run(context);
    },
  };
}
