import { posix } from 'node:path';
import { Failure } from '../../../shared/problem.ts';
import { counted } from '../../../shared/text.ts';
import { sleep } from '../../util/waiting.ts';
import { controlWords, quoted } from '../computer/wording.ts';
import { type Found, find, moved } from '../editor/edit.ts';
import type { Action } from '../tool.ts';
import type { Chooser } from './choosers.ts';
import { type Aimed, elementAction } from './element-action.ts';
import { click } from './pointer.ts';
import type { Visit } from './visit.ts';

const CHOOSER_MS = 2000;
const COPY = 1;

/** Gives false, with nothing dropped, where the page does not take files. The browser would open them instead. */
async function drop(
  { tab: { browser, page }, located: { frame, at } }: Aimed,
  files: string[],
): Promise<boolean> {
  const cdp = await browser.session(page);
  const send = (type: 'dragEnter' | 'dragOver' | 'drop' | 'dragCancel') =>
    cdp.send('Input.dispatchDragEvent', {
      type,
      ...at,
      data: { items: [], files, dragOperationsMask: COPY },
    });
  await browser.scripts.ask(frame, 'expectDrop');
  for (const type of ['dragEnter', 'dragOver', 'dragOver'] as const) {
    await send(type);
    await browser.scripts.ask(frame, 'painted');
  }
  const isWanted = await browser.scripts.ask(frame, 'wantsDrop');
  await send(isWanted ? 'drop' : 'dragCancel');
  return isWanted;
}

/** By the element's own file input, or else by the chooser that a click on it opens, or else by a drop. */
async function hand(aimed: Aimed, files: string[], signal: AbortSignal): Promise<Chooser | 'dropped'> {
  const { tab, located, again } = aimed;
  const { choosers, scripts } = tab.browser;
  choosers.waiting = undefined;
  if (!(await scripts.ask(located.frame, 'openChooser', located.ref))) {
    const isButton = /button|link|menu item/.test(located.target.role);
    if (!isButton && (await drop(aimed, files))) return 'dropped';
    await click(tab, located, again, undefined, signal);
  }
  for (const end = performance.now() + CHOOSER_MS; performance.now() < end; await sleep(10, signal))
    if (choosers.waiting) return choosers.waiting;
  throw new Failure(
    'That was clicked, but did not ask for a file, so nothing was attached.',
    'Read the page again.',
  );
}

export function attachAction(
  visit: Visit,
  { paths, selector }: { paths: string[]; selector?: string },
): Action {
  const names = paths.map((path) => quoted(posix.basename(path), 80));
  const title = `Attach ${names.length > 2 ? counted(names.length, 'file') : names.join(' and ')}`;
  let files: Found[] = [];
  let asking: { chooser: Chooser; url: string } | undefined;
  let action: Action | undefined;

  async function findFile(given: string, signal: AbortSignal): Promise<Found> {
    const file = await find(visit.files, visit.pathOf(given), signal);
    if ((await visit.files.stat(file.path, signal))?.type === 'file') return file;
    throw new Failure(`There is no file ${file.path}.`, 'Give a path from the work folder, or a whole one.');
  }

  async function act(aimed: Aimed, signal: AbortSignal): Promise<string> {
    const given = files.map(({ path }) => path);
    const chooser = asking?.chooser ?? (await hand(aimed, given, signal));
    if (chooser === 'dropped') return 'Dropped there.';
    if (given.length > 1 && !chooser.takesSeveral)
      throw new Failure('It takes only one file, so none was attached.', 'Give one.');
    const [expected, url] = [asking?.url ?? aimed.located.target.url, await chooser.address()];
    if (URL.parse(url ?? '')?.origin !== URL.parse(expected ?? '')?.origin || !(await chooser.choose(given)))
      throw new Failure(
        'The page that asked for the file has changed, so it was not attached.',
        'Read the page again.',
      );
    return 'Attached.';
  }

  return {
    title,
    async describe(signal) {
      files = await Promise.all(paths.map((path) => findFile(path, signal)));
      const chooser = selector ? undefined : visit.browser?.choosers.waiting;
      const url = await chooser?.address();
      asking = chooser && url ? { chooser, url } : undefined;
      action = elementAction(visit, {
        title,
        on: asking ? 'the page' : { selector: selector || 'input[type=file]', of: 'upload' },
        purpose: 'upload',
        address: asking?.url,
        words(target) {
          const control = controlWords(target)?.full;
          return {
            title,
            summary: `Attach ${files.map(({ path }) => path).join(', ')}${control ? ` with ${control}` : ''}`,
          };
        },
        effect: (target) => ({ type: 'attach', files, target }),
        act: (aimed, { signal }) => act(aimed, signal),
      });
      return action.describe(signal);
    },
    async recheck(signal) {
      const changes = await Promise.all(files.map((file) => moved(visit.files, file, signal)));
      return changes.find(Boolean) ?? (await action?.recheck?.(signal)) ?? null;
    },
    run(context) {
      if (!action) throw new Error('an action ran before it was described');
      return action.run(context);
    },
  };
}
