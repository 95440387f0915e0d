import type { Frame } from 'playwright-core';
import { Failure, messageOf } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/words.ts';
import type { LocalFiles } from './addresses.ts';
import { controlText } from './content.ts';
import type { Control } from './page/reading.ts';
import type { Tab } from './visit.ts';

const REF = /^\[?e(\d+)(?:\]| .*\])?$/;
const MOST_CANDIDATES = 10;

export interface Query {
  selector?: string;
  text?: string;
}

/** The matches in one frame. Only the first few are spelt out. */
interface Matches {
  frame: Frame;
  rank: number;
  refs: number[];
  samples: { control: Control; beside: string }[];
}

export async function assertUsable({ page }: Tab, localFiles: LocalFiles): Promise<void> {
  if (await localFiles.mayUse(page.url())) return;
  throw new Failure(
    `The browser tools do not read or work ${shorten(page.url(), 100)}.`,
    'Open a web page or a file with browser_navigate.',
  );
}

async function matchesIn({ browser }: Tab, frame: Frame, { selector, text }: Query) {
  const ref = Number(REF.exec(selector?.trim() ?? '')?.[1]);
  const matches = await browser.kits.numbering(frame, (kit) =>
    frame.locator(ref || !selector ? ':root' : selector).evaluateAll(
      (selected: Element[], { kit: { dom, reading, aiming }, ref, text, most }) => {
        const scopes = ref ? [reading.element(ref) ?? []].flat() : selected;
        const { rank, found } = text
          ? aiming.byText(text, scopes)
          : { rank: 0, found: aiming.usableAmong(scopes) };
        const samples = found.slice(0, most).map((element) => {
          const own = dom.textOf(element);
          const row = found.length > 1 && dom.lineage(element).find((each) => dom.textOf(each) !== own);
          return { control: reading.control(element), beside: row ? dom.textOf(row) : '' };
        });
        return { rank, refs: found.map(reading.refOf), samples };
      },
      { kit, ref, text, most: MOST_CANDIDATES },
    ),
  );
  return matches && matches.refs.length > 0 ? [{ frame, ...matches }] : [];
}

/** The best matches that are on show, in any frame. There is at least one. */
export async function findAll(tab: Tab, query: Query, localFiles: LocalFiles): Promise<Matches[]> {
  await assertUsable(tab, localFiles);
  const { selector, text } = query;
  const main = await matchesIn(tab, tab.page.mainFrame(), query).catch((error) => {
    if (!/while parsing|not a valid|Unknown engine|SyntaxError/.test(messageOf(error))) throw error;
    throw new Failure(`“${selector}” is not a selector.`, 'Give a ref such as e12, or CSS.');
  });
  const isRef = REF.test(selector?.trim() ?? '');
  const inner = (isRef && main.length > 0 ? [] : tab.page.frames().slice(1)).map(async (frame) =>
    (await localFiles.mayUse(frame.url())) ? matchesIn(tab, frame, query) : [],
  );
  const all = [...main, ...(await Promise.all(inner)).flat()];
  const best = Math.min(...all.map(({ rank }) => rank));
  if (all.length > 0) return all.filter(({ rank }) => rank === best);
  const what = [text && `the text “${text}”`, selector && `“${selector}”`].filter(Boolean).join(' in ');
  throw new Failure(
    isRef && !text ? `${selector} is no longer on show in this tab.` : `Nothing on show matches ${what}.`,
    'Use browser_get_content to see what is there.',
  );
}

export async function findOne(tab: Tab, query: Query, localFiles: LocalFiles) {
  const all = await findAll(tab, query, localFiles);
  const found = all.flatMap(({ frame, refs }) => refs.map((ref) => ({ frame, ref })));
  const [only] = found;
  if (only && found.length === 1) return only;
  // Whole words only: the start of a stored secret would get past the redactor.
  const start = (text: string): string => shorten(text, 80).replace(/\S*…$/, '…');
  const lines = all
    .flatMap(({ samples }) => samples)
    .slice(0, MOST_CANDIDATES)
    .map(({ control, beside }) => {
      const line = controlText({ ...control, name: start(control.name), value: undefined });
      return beside ? `${line} in “${start(beside)}”` : line;
    });
  throw new Failure(`${found.length} elements match:\n${lines.join('\n')}\nGive one’s ref as the selector.`);
}
