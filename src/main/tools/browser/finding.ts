import type { Frame } from 'playwright-core';
import { Failure, messageOf } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/text.ts';
import { controlText } from './content.ts';
import { listControls } from './listing.ts';
import type { Control } from './page/reading.ts';
import type { Found, Search } from './page/searching.ts';
import type { Tab } from './tab.ts';

const REF = /^\[?e(\d+)(?:\]| .*\])?$/;
const NOT_TYPED_IN = /^(combo box|file|slider|check box)$/;
const MOST_CANDIDATES = 10;
const MOST_CONTROLS = 30;
const READ_IT = 'Use browser_get_content to see what is there.';

/** A selector is a ref, CSS or a label. */
export type Query = Omit<Search, 'ref'>;

/** An element of a page. */
export interface Part {
  frame: Frame;
  ref: number;
}

type Matches = Found & { frame: Frame };

/** No element fits the query, though one may yet appear. */
export class NotOnShow extends Failure {}

export const refIn = (selector = ''): number => Number(REF.exec(selector.trim())?.[1]);

/** Whole words only: the start of a stored secret would get past the redactor. */
const start = (text: string, length = 80): string => shorten(text, length).replace(/\S*…$/, '…');

export function briefly({ name, link, options, ...control }: Control): string {
  return controlText({
    ...control,
    name: start(name),
    link: link && start(link),
    options: options?.map((option) => start(option, 60)),
    value: undefined,
  });
}

export async function assertUsable({ page, localFiles }: Tab): Promise<void> {
  if (await localFiles.mayUse(page.url())) return;
  throw new Failure(
    `The browser tools do not read or work ${shorten(page.url(), 100)}.`,
    'Open a web page or a file with browser_navigate.',
  );
}

async function innerFrames({ page, localFiles }: Tab): Promise<Frame[]> {
  const frames = page.frames().slice(1);
  const usable = await Promise.all(frames.map((frame) => localFiles.mayUse(frame.url())));
  return frames.filter((_, index) => usable[index]);
}

/** Playwright knows more than CSS, but cannot search every page. */
async function selectIn({ browser }: Tab, frame: Frame, selector: string): Promise<Element[]> {
  if ((await browser.scripts.askInTurn(frame, 'misleadsScripts')) !== false) return [];
  // In the page, each handle is its element.
  return (await frame.locator(selector).elementHandles()) as unknown as Element[];
}

async function search(tab: Tab, query: Query, byPlaywright = false): Promise<Matches[]> {
  const { scripts } = tab.browser;
  const given = refIn(query.selector);
  const ref = given ? scripts.latest(tab.page, given) : undefined;
  async function matchesIn(frame: Frame): Promise<Matches[]> {
    const selected = byPlaywright ? await selectIn(tab, frame, query.selector ?? '') : undefined;
    const found = await scripts.askInTurn(frame, 'find', { ...query, ref }, selected);
    return found?.refs.length ? [{ frame, ...found }] : [];
  }
  const main = await matchesIn(tab.page.mainFrame());
  if (ref && main.length > 0) return main;
  const all = [...main, ...(await Promise.all((await innerFrames(tab)).map(matchesIn))).flat()];
  const best = Math.min(...all.map(({ rank }) => rank));
  return all.filter(({ rank }) => rank === best);
}

/** A list or a file input with a field's label is worth more than an error that nothing matches. */
async function otherControls(tab: Tab, text: string): Promise<Matches[]> {
  const all = await search(tab, { text });
  const controls = all.filter(
    ({ rank, samples }) => rank % 2 === 0 && samples.every(({ control }) => NOT_TYPED_IN.test(control.kind)),
  );
  if (controls.length > 0 || all.length === 0) return controls;
  throw new NotOnShow(
    `“${text}” is on show, but is no field’s label.`,
    'If a click or a double-click opens a field there, as in a grid, type into “:focus” after it.',
  );
}

/** Says what is there instead, which saves the model reading the page. */
async function staleRef(tab: Tab, ref: number): Promise<Failure> {
  const ask = (frame: Frame) => tab.browser.scripts.askInTurn(frame, 'present', ref, MOST_CONTROLS + 1);
  const answers = [
    await ask(tab.page.mainFrame()),
    ...(await Promise.all((await innerFrames(tab)).map(ask))),
  ];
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
export async function findAll(tab: Tab, query: Query): Promise<Matches[]> {
  await assertUsable(tab);
  const { selector, text, of } = query;
  const ref = refIn(selector);
  let all = await search(tab, query);
  if (all.length === 0 && selector && !ref && of === 'field') all = await otherControls(tab, selector);
  if (all.length === 0 && selector && !ref)
    all = await search(tab, query, true).catch((error) => {
      if (!/while parsing|not a valid|Unknown engine|SyntaxError/.test(messageOf(error))) throw error;
      return [];
    });
  if (all.length > 0) return all;
  if (ref && !(text && (await search(tab, { selector })).length > 0)) throw await staleRef(tab, ref);
  const what = [text && `the text “${text}”`, selector && `“${selector}”`].filter(Boolean).join(' in ');
  throw new NotOnShow(`Nothing on show matches ${what}.`, READ_IT);
}

export async function findOne(tab: Tab, query: Query): Promise<Part & { control?: Control }> {
  const all = await findAll(tab, query);
  const found = all.flatMap(({ frame, refs }) => refs.map((ref) => ({ frame, ref })));
  const samples = all.flatMap((each) => each.samples).slice(0, MOST_CANDIDATES);
  if (all.every(({ lacksOption }) => lacksOption))
    throw new Failure(
      'Those are radio buttons, and none has that name.',
      `Give one of these as the text: ${samples.map(({ control }) => start(control.name)).join(' | ')}`,
    );
  const [only] = found;
  if (only && found.length === 1) return { ...only, control: samples[0]?.control };
  const pieces = samples.flatMap(({ control, beside }) => [
    { ...control, name: start(control.name) },
    `${start(beside)}\n`,
  ]);
  tab.browser.scripts.noteTold(tab.page, listControls(pieces));
  const lines = samples.map(({ control, beside }) => briefly(control) + (beside && ` in “${start(beside)}”`));
  throw new Failure(`${found.length} elements match:\n${lines.join('\n')}\nGive one’s ref as the selector.`);
}

export async function findPage(tab: Tab): Promise<Part> {
  await assertUsable(tab);
  const frame = tab.page.mainFrame();
  return { frame, ref: await tab.browser.scripts.ask(frame, 'root') };
}

/** What keys would reach. */
export async function findFocus(tab: Tab, frame = tab.page.mainFrame()): Promise<Part> {
  await assertUsable(tab);
  const { scripts } = tab.browser;
  const { ref, isFrame } = await scripts.ask(frame, 'focused');
  const inner = isFrame ? await scripts.innerFrame(frame, ref) : undefined;
  return inner && (await tab.localFiles.mayUse(inner.url())) ? findFocus(tab, inner) : { frame, ref };
}
