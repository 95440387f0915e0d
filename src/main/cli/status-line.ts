import type { LiveUpdate } from '../../shared/sessions/events.ts';
import { inert } from './output.ts';

const CLEAR = '\r\x1b[K';
const WRAP = { off: '\x1b[?7l', on: '\x1b[?7h' };
const MARK = '… ';
const KEPT_CHARACTERS = 1000;

/** Shows the end of what Claude or a command is saying, on one line of a terminal, until an event takes its place. */
export class StatusLine {
  #text = '';

  show(update: LiveUpdate): void {
    const { isTTY, columns } = process.stdout;
    if (!isTTY || process.env.TERM === 'dumb' || update.type === 'request_sent') return;
    this.#text = (this.#text + update.text).slice(-KEPT_CHARACTERS);
    const characters = [...inert(this.#text.replace(/\s+/g, ' ').toWellFormed())];
    const end = characters.slice(-Math.max(1, (columns || 80) - MARK.length - 1)).join('');
    // Wide characters would spill onto a second line, which could not be cleared.
    process.stdout.write(`${CLEAR}${WRAP.off}${MARK}${end}${WRAP.on}`);
  }

  clear(): void {
    if (this.#text) process.stdout.write(CLEAR);
    this.#text = '';
  }
}
