import { counted } from '../../../shared/text.ts';
import { CONTROLS } from '../../secrets/encodings.ts';
import { sliceWhole } from './clip.ts';

const MB = 2 ** 20;
/** A command's output is stored whole up to this size. Beyond it, the middle is dropped. */
export const STORED_MB = 20;
const TAIL_BYTES = MB;
const HEAD_BYTES = STORED_MB * MB - TAIL_BYTES;
/** How much the timeline shows while the command runs. */
const SHOWN_BYTES = MB / 4;
/** Dropping the middle may split a secret, which redaction would then miss, so this much goes on either side. */
const MARGIN = 20_000;

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is being looked for
const ESCAPES = /\x1b(?:\[[0-?]{0,50}[ -/]?[@-~]|\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)|\([0B])/g;

function withoutControls(text: string): string {
  return text.replace(ESCAPES, '').replace(CONTROLS, '\ufffd');
}

/** Gathers one command's output in bounded memory. */
export class Output {
  #head = Buffer.alloc(0);
  #tail: Buffer | undefined;
  #total = 0;
  #show: ((text: string) => void) | undefined;
  readonly #decoder = new TextDecoder();

  /** Passes on the output so far, and the rest as it arrives. */
  showWith(show: (text: string) => void): void {
    this.#show = show;
    this.#display(this.#head.subarray(0, Math.min(this.#total, SHOWN_BYTES + 1)));
  }

  add(bytes: Buffer): void {
    const used = Math.min(this.#total, HEAD_BYTES);
    const needed = Math.min(used + bytes.length, HEAD_BYTES);
    if (needed > this.#head.length)
      this.#head = Buffer.concat([this.#head], Math.min(needed * 2, HEAD_BYTES));
    let copied = bytes.copy(this.#head, used);
    while (copied < bytes.length) {
      this.#tail ??= Buffer.alloc(TAIL_BYTES);
      copied += bytes.copy(this.#tail, (this.#total + copied - HEAD_BYTES) % TAIL_BYTES, copied);
    }
    this.#total += bytes.length;
    this.#display(bytes);
  }

  /** All that was kept, as redacted text with no terminal codes. Bytes that are not text become U+FFFD. */
  text(redact: (text: string) => string): string {
    const clean = (...parts: Buffer[]): string => {
      const redacted = redact(Buffer.concat(parts).toString());
      const plain = withoutControls(redacted);
      // Colour codes in the middle of a secret hide it from the first pass.
      return plain === redacted ? plain : redact(plain);
    };
    const head = this.#head.subarray(0, this.#total);
    const beyond = this.#total - HEAD_BYTES;
    if (!this.#tail) return clean(head);
    if (beyond <= TAIL_BYTES) return clean(head, this.#tail.subarray(0, beyond));
    const start = clean(head);
    const end = clean(this.#tail.subarray(beyond % TAIL_BYTES), this.#tail.subarray(0, beyond % TAIL_BYTES));
    const notice = `[The output had ${counted(this.#total, 'byte')}. Only ${STORED_MB} MB is kept, so its middle is missing here.]`;
    return [sliceWhole(start, 0, start.length - MARGIN), notice, sliceWhole(end, MARGIN)].join('\n');
  }

  #display(bytes: Buffer): void {
    const show = this.#show;
    if (!show || bytes.length === 0) return;
    const text = withoutControls(this.#decoder.decode(bytes, { stream: true }));
    if (this.#total <= SHOWN_BYTES) {
      show(text);
      return;
    }
    this.#show = undefined;
    show(`${text.slice(0, text.lastIndexOf('\n') + 1)}[The rest is shown when the command ends.]\n`);
  }
}
