import type { Page } from 'playwright-core';
import type { ListedControl } from '../tool.ts';
import { changesBetween, followRefs, pageStart } from './changes.ts';
import { contentText, type Redact, readContent } from './content.ts';
import { listControls } from './listing.ts';
import type { Loaded } from './page-scripts.ts';
import type { Tab } from './tab.ts';

/** Changes further down a page than about this many characters are not noticed. */
export const WATCHED_LENGTH = 120_000;

export const BLANK = 'It has no text to read.';

interface Seen {
  document: Loaded | undefined;
  lines: string[];
}

export interface Reading {
  lines: string[];
  controls: ListedControl[];
  /** The page as the model last knew it. `isNew` says that that was another document, or none. */
  before: string[];
  isNew: boolean;
}

/** What one task's model knows of each tab, so that a result need only say what is different. */
export class PageMemory {
  readonly #seen = new WeakMap<Page, Seen>();

  /** Reads a whole page. From then on the model counts as knowing it. */
  async read(tab: Tab, redact: Redact, limit = WATCHED_LENGTH): Promise<Reading> {
    const { page, browser, localFiles } = tab;
    const { scripts } = browser;
    const look = async () => {
      const pieces = await readContent(page.mainFrame(), undefined, {
        scripts,
        localFiles,
        format: 'text',
        limit,
      });
      return { pieces, lines: contentText(pieces, redact).split('\n').filter(Boolean) };
    };
    let now = await look();
    const seen = this.#seen.get(page);
    const document = scripts.loadedIn(page.mainFrame());
    const before = seen?.lines ?? [];
    const isNew = !document || seen?.document !== document;
    if (!isNew) {
      let { successors, shifted } = followRefs(before, now.lines);
      if (shifted.length > 0) {
        // The model would take such a ref for the row that it was given for.
        await Promise.all(
          page
            .frames()
            .filter((frame) => scripts.loadedIn(frame))
            .map((frame) => scripts.askInTurn(frame, 'retire', shifted)),
        );
        now = await look();
        ({ successors } = followRefs(before, now.lines));
      }
      for (const [old, next] of successors) document.successors.set(old, next);
      for (const [, next] of successors) document.successors.delete(next);
    }
    this.#seen.set(page, { document, lines: now.lines });
    const controls = listControls(now.pieces, redact);
    scripts.noteTold(page, controls);
    return { lines: now.lines, controls, before, isNew };
  }

  /** The start of a page that is new to the model, or else what has changed in it, which may be nothing. */
  async news(tab: Tab, redact: Redact): Promise<string> {
    const { lines, before, isNew } = await this.read(tab, redact);
    if (isNew || before.length === 0) return pageStart(lines, before) || (isNew ? BLANK : '');
    return changesBetween(before, lines, lines.join().length > WATCHED_LENGTH);
  }
}
