/** Needles are filed under this many of their first characters, so none may be shorter. */
export const SHORTEST_NEEDLE = 4;
const SLOTS = 2 ** 16;

function slotAt(text: string, at: number): number {
  let hash = 0;
  for (let index = 0; index < SHORTEST_NEEDLE; index++) hash = hash * 31 + text.charCodeAt(at + index);
  return hash % SLOTS;
}

/** Finds any of many strings in one pass: a private key alone makes thousands. */
export class StringSearch {
  readonly longest: number;
  readonly #slots = new Map<number, string[]>();
  readonly #used = new Uint8Array(SLOTS);
  readonly #starts = new Set<string>();

  constructor(needles: Iterable<string>) {
    const sorted = [...needles].sort((a, b) => b.length - a.length);
    this.longest = sorted[0]?.length ?? 0;
    for (const needle of sorted) {
      const slot = slotAt(needle, 0);
      this.#used[slot] = 1;
      if (!this.#slots.get(slot)?.push(needle)) this.#slots.set(slot, [needle]);
      for (let length = 1; length < SHORTEST_NEEDLE; length++) this.#starts.add(needle.slice(0, length));
    }
  }

  /** The longest needle at each place where one begins, from the left. */
  in(text: string): { at: number; needle: string }[] {
    const found = [];
    for (let at = 0; this.longest > 0 && at + SHORTEST_NEEDLE <= text.length; at++) {
      const slot = slotAt(text, at);
      const needle = this.#used[slot] && this.#slots.get(slot)?.find((each) => text.startsWith(each, at));
      if (needle) found.push({ at, needle });
    }
    return found;
  }

  /** The first place, at or after `from`, where a needle may have begun and not yet ended. */
  undecidedFrom(text: string, from: number): number {
    for (let at = Math.max(from, text.length - this.longest + 1); at < text.length; at++) {
      const rest = text.slice(at);
      const begins = (needle: string): boolean => needle.length > rest.length && needle.startsWith(rest);
      if (
        rest.length < SHORTEST_NEEDLE
          ? this.#starts.has(rest)
          : this.#slots.get(slotAt(text, at))?.some(begins)
      )
        return at;
    }
    return text.length;
  }
}
