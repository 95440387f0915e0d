import type { Frame, JSHandle } from 'playwright-core';
import { Failure, messageOf } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/text.ts';
import type { LocalFiles } from './addresses.ts';
import { controlText } from './content.ts';
import { listControls } from './listing.ts';
import type { Control } from './page/reading.ts';
import type { PageScript } from './page/script.ts';
import type { Tab } from './visit.ts';

const REF = /^\[?e(\d+)(?:\]| .*\])?$/;
const NOT_TYPED_IN = /^(combo box|file|slider|check box|radio button)$/;
const MOST_CANDIDATES = 10;
const MOST_CONTROLS = 30;
const READ_IT = 'Use browser_get_content to see what is there.';

export interface Query {
  selector?: string;
  text?: string;
  /** A field is wanted, so the selector may be its label. */
  field?: boolean;
}

/** The matches in one frame. Only the first few are spelt out. */
interface Matches {
  frame: Frame;
  rank: number;
  refs: number[];
  samples: { control: Control; beside: string }[];
}

/** No element fits the query, though one may yet appear. */
export class NotOnShow extends Failure {}

export const refIn = (selector = ''): number => Number(REF.exec(selector.trim())?.[1]);

/** Whole words only: the start of a stored secret would get past the redactor. */
const start = (text: string, length = 80): string => shorten(text, length).replace(/\S*…$/, '…');

function briefly({ name, link, options, ...control }: Control): string {
  return controlText({
    ...control,
    name: start(name),
    link: link && start(link),
    options: options?.map((option) => start(option, 60)),
    value: undefined,
  });
}

export async function assertUsable({ page }: Tab, localFiles: LocalFiles): Promise<void> {
  if (await localFiles.mayUse(page.url())) return;
  throw new Failure(
    `The browser tools do not read or work ${shorten(page.url(), 100)}.`,
    'Open a web page or a file with browser_navigate.',
  );
}

/** Playwright knows more than CSS, but cannot search every page. */
async function selectIn(
  frame: Frame,
  script: JSHandle<PageScript>,
  selector: string,
): Promise<JSHandle<Element[]>> {
  if (await script.evaluate(({ dom }) => dom.misleadsScripts()))
    return script.evaluateHandle(({ dom }, css) => dom.select(css), selector);
  const found = await script.evaluateHandle((): Element[] => []);
  await frame.locator(selector).evaluateAll(
    (selected, { script, found }) => {
      for (const element of selected) found.push(script.dom.guarded(element));
    },
    { script, found },
  );
  return found;
}

async function matchesIn({ browser }: Tab, frame: Frame, { selector, text, field }: Query) {
  const ref = refIn(selector);
  const matches = await browser.scripts.numbering(frame, async (script) => {
    const scopes = await (ref || !selector
      ? script.evaluateHandle(
          ({ dom, reading }, ref) => [ref ? (reading.element(ref) ?? []) : dom.page.documentElement].flat(),
          ref,
        )
      : selectIn(frame, script, selector));
    return script.evaluate(
      ({ dom, reading, aiming }, { scopes, text, field, most }) => {
        const { rank, found } = text
          ? aiming.byText(text, scopes, field)
          : { rank: 0, found: aiming.usableAmong(scopes) };
        const samples = found.slice(0, most).map((element) => {
          const own = dom.textOf(element);
          const row = found.length > 1 && dom.lineage(element).find((each) => dom.textOf(each) !== own);
          return { control: reading.control(element), beside: row ? dom.textOf(row) : '' };
        });
        return { rank, refs: found.map(reading.refOf), samples };
      },
      { scopes, text, field, most: MOST_CANDIDATES },
    );
  });
  return matches && matches.refs.length > 0 ? [{ frame, ...matches }] : [];
}

async function innerFrames({ page }: Tab, localFiles: LocalFiles): Promise<Frame[]> {
  const frames = page.frames().slice(1);
  const usable = await Promise.all(frames.map((frame) => localFiles.mayUse(frame.url())));
  return frames.filter((_, index) => usable[index]);
}

/** Gives undefined if the selector cannot be parsed. */
async function search(tab: Tab, query: Query, localFiles: LocalFiles): Promise<Matches[] | undefined> {
  const main = await matchesIn(tab, tab.page.mainFrame(), query).catch((error) => {
    if (!/while parsing|not a valid|Unknown engine|SyntaxError/.test(messageOf(error))) throw error;
    return undefined;
  });
  if (!main || (refIn(query.selector) && main.length > 0)) return main;
  const inner = (await innerFrames(tab, localFiles)).map((frame) => matchesIn(tab, frame, query));
  const all = [...main, ...(await Promise.all(inner)).flat()];
  const best = Math.min(...all.map(({ rank }) => rank));
  return all.filter(({ rank }) => rank === best);
}

/** A whole label comes before CSS, since “Address” and “Title” are names of tags too. Part of one comes last. */
async function searchFields(tab: Tab, selector: string, localFiles: LocalFiles) {
  const labelled = (await search(tab, { text: selector, field: true }, localFiles)) ?? [];
  if (labelled[0]?.rank === 0) return labelled;
  const selected = await search(tab, { selector }, localFiles);
  if (selected?.length) return selected;
  if (labelled.length > 0) return labelled;
  // A list or a file chooser with that label is worth an error that says what it is.
  const others = (await search(tab, { text: selector }, localFiles)) ?? [];
  return others.filter(
    ({ rank, samples }) => rank === 0 && samples.every(({ control }) => NOT_TYPED_IN.test(control.kind)),
  );
}

/** Says what is there instead, which saves the model reading the page. */
async function staleRef(tab: Tab, ref: number, localFiles: LocalFiles): Promise<Failure> {
  const frames = [tab.page.mainFrame(), ...(await innerFrames(tab, localFiles))];
  const answers = await Promise.all(
    frames.map((frame) =>
      tab.browser.scripts.numbering(frame, (script) =>
        script.evaluate(
          ({ dom, reading, aiming }, { ref, most }) => {
            const all = [...dom.inside(dom.page.documentElement)].filter(dom.roleOf);
            // Links come last, or a site's menus would crowd out its form.
            const isLink = (element: Element) => Number(dom.roleOf(element) === 'link');
            const shown = aiming.usableAmong(all).sort((a, b) => isLink(a) - isLink(b));
            return { gave: reading.gave(ref), controls: shown.slice(0, most + 1).map(reading.control) };
          },
          { ref, most: MOST_CONTROLS },
        ),
      ),
    ),
  );
  const cause = answers.some((answer) => answer?.gave)
    ? `e${ref} is no longer on show.`
    : `e${ref} is from an earlier page load or another tab.`;
  const controls = answers.flatMap((answer) => answer?.controls ?? []);
  if (controls.length === 0) return new Failure(cause, READ_IT);
  const lines = controls.slice(0, MOST_CONTROLS).map((control) => briefly(control).slice(1, -1));
  if (controls.length > MOST_CONTROLS) lines.push('browser_get_content shows the rest.');
  return new Failure(`${cause} The page now has:\n${lines.join('\n')}`);
}

/** The best matches that are on show, in any frame. There is at least one. */
export async function findAll(tab: Tab, query: Query, localFiles: LocalFiles): Promise<Matches[]> {
  await assertUsable(tab, localFiles);
  const { selector, text, field } = query;
  const ref = refIn(selector);
  const all = await (field && selector && !ref
    ? searchFields(tab, selector, localFiles)
    : search(tab, query, localFiles));
  if (!all) throw new Failure(`“${selector}” is not a selector.`, 'Give a ref such as e12, or CSS.');
  if (all.length > 0) return all;
  if (ref && !(text && (await search(tab, { selector }, localFiles))?.length))
    throw await staleRef(tab, ref, localFiles);
  const what = [text && `the text “${text}”`, selector && `“${selector}”`].filter(Boolean).join(' in ');
  throw new NotOnShow(`Nothing on show matches ${what}.`, READ_IT);
}

export async function findOne(tab: Tab, query: Query, localFiles: LocalFiles) {
  const all = await findAll(tab, query, localFiles);
  const found = all.flatMap(({ frame, refs }) => refs.map((ref) => ({ frame, ref })));
  const [only] = found;
  if (only && found.length === 1) return only;
  const samples = all.flatMap((each) => each.samples).slice(0, MOST_CANDIDATES);
  const pieces = samples.flatMap(({ control, beside }) => [
    { ...control, name: start(control.name) },
    `${start(beside)}\n`,
  ]);
  tab.browser.scripts.noteTold(tab.page, listControls(pieces));
  const lines = samples.map(({ control, beside }) => briefly(control) + (beside && ` in “${start(beside)}”`));
  throw new Failure(`${found.length} elements match:\n${lines.join('\n')}\nGive one’s ref as the selector.`);
}
