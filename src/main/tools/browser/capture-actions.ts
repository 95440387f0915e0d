import { posix } from 'node:path';
import type { Picture } from '../../../shared/pictures.ts';
import { Failure } from '../../../shared/problem.ts';
import { siteOf } from '../../approval/sites.ts';
import { grown, intersection } from '../../util/rects.ts';
import { Scale } from '../computer/scale.ts';
import { screenshotSize, takeScreenshot } from '../computer/screenshot.ts';
import { type Found, find, moved } from '../editor/edit.ts';
import type { Action } from '../tool.ts';
import { findOne, findPage } from './finding.ts';
import { report } from './outcome.ts';
import { harmless } from './page-actions.ts';
import { secretsIn } from './page-secrets.ts';
import { ask, type Tab } from './tab.ts';
import { locate } from './targets.ts';
import type { Visit } from './visit.ts';

const MARGIN = 8;
/** Any more of a page would be too small to read. */
const MOST_SCREENS = 4;

async function wholePage({ context }: Visit, tab: Tab, signal: AbortSignal): Promise<(string | Picture)[]> {
  async function capture() {
    const cdp = await tab.browser.session(tab.page);
    const { cssContentSize: size, cssLayoutViewport: view } = await cdp.send('Page.getLayoutMetrics');
    const height = Math.min(size.height, view.clientHeight * MOST_SCREENS);
    const y = Math.min(view.pageY, size.height - height);
    const clip = { x: 0, y, width: view.clientWidth, height, scale: 1 };
    const { data } = await cdp.send('Page.captureScreenshot', { clip, captureBeyondViewport: true });
    const part = `${Math.round((y / size.height) * 100)}% to ${Math.round(((y + height) / size.height) * 100)}%`;
    return { data, said: height < size.height ? `This is ${part} of the page. Scroll for the rest.` : '' };
  }
  const [{ data, said }, { pictureOf }] = await Promise.all([
    ask(tab, capture, signal),
    import('../editor/image.ts'),
  ]);
  return [
    (await pictureOf(Buffer.from(data, 'base64'), 'The page', context.model.images)).picture,
    said,
  ].filter(Boolean);
}

export function screenshotAction(
  visit: Visit,
  { selector, whole }: { selector?: string; whole: boolean },
): Action {
  const title = 'Take a picture of the page';
  const { desktop, model } = visit.context;
  return {
    title,
    describe: async (signal) => harmless(title, title, (await visit.tab(signal)).page.url()),
    async run({ signal }) {
      const tab = await visit.tab(signal);
      await tab.browser.show(tab.page, signal);
      // Only pictures of the screen have secrets covered.
      const showsSecret = whole && !selector && (await secretsIn(visit, tab, signal)).stored.length > 0;
      if (whole && !selector && !showsSecret)
        return {
          content: await wholePage(visit, tab, signal),
          picture: await takeScreenshot(desktop, model, signal),
        };
      const boundsOf = async () => {
        const page = await findPage(tab);
        const look = async (part: typeof page) =>
          (await locate(tab, part, 'look', visit.windowOf(tab))).target.bounds;
        const [own, view] = [selector && (await look(await findOne(tab, { selector }))), await look(page)];
        await tab.browser.scripts.ask(page.frame, 'painted');
        return { seen: view && (own ? intersection(grown(own, MARGIN), view) : view) };
      };
      const { seen } = await ask(tab, boundsOf, signal);
      const { area } = desktop.screen;
      const region = seen && intersection(seen, area);
      if (!region) throw new Failure('That is not on the screen.', 'Take a screenshot of the desktop.');
      const fitted = new Scale(area, screenshotSize(area, model)).fit(region);
      const picture = await takeScreenshot(desktop, model, signal);
      const part = await desktop.screen.zoom(region, fitted.width < region.width ? fitted : region, signal);
      const said = showsSecret ? ['The page shows a secret, so this is only what is on the screen.'] : [];
      return { content: [part, ...said], picture };
    },
  };
}

export function savePdfAction(visit: Visit, given: string): Action {
  const {
    files,
    context: { desktop },
  } = visit;
  const named = /\.pdf$/i.test(given) ? given : `${given}.pdf`;
  const title = `Save the page as ${posix.basename(named)}`;
  let chosen: { tab: Tab; url: string; file: Found; secrets: string[] } | undefined;
  return {
    title,
    async describe(signal) {
      const tab = await visit.tab(signal);
      const file = await find(files, visit.pathOf(named), signal);
      if (await files.stat(file.path, signal))
        throw new Failure(`${file.path} exists already.`, 'Give another name.');
      const { stored: secrets } = await secretsIn(visit, tab, signal);
      chosen = { tab, url: tab.page.url(), file, secrets };
      return {
        kind: 'browser',
        title,
        summary: `Save the page as ${file.path}`,
        place: siteOf(chosen.url) ?? desktop.reach.workFolder,
        effect: { type: 'file', operation: 'create', ...file, ...(secrets.length > 0 && { secrets }) },
      };
    },
    async recheck(signal) {
      if (!chosen || chosen.tab.page.url() !== chosen.url) return 'The tab shows another page now.';
      return moved(files, chosen.file, signal);
    },
    async run(context) {
      if (!chosen) throw new Error('an action ran before it was described');
      const { tab, url, file } = chosen;
      const print = async () =>
        (await tab.browser.pdfs.of(tab)) ??
        tab.page.pdf({ printBackground: true, preferCSSPageSize: true, format: 'A4' });
      await files.create(file.realPath, await ask(tab, print, context.signal));
      return report(visit, [`Saved ${file.path}`], context, { was: { page: tab.page, url } });
    },
  };
}
