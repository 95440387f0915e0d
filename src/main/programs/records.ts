import { randomBytes } from 'node:crypto';

/**
 * Picks a script's own reports out of a stream that also carries other output. A record is its text between two
 * copies of a random mark. The mark starts with a byte that UTF-8 never has, so text is never held back, and a
 * script that is traced or listed does not print it.
 */
export class Records {
  readonly #id = randomBytes(12).toString('hex');
  readonly #mark = Buffer.concat([Buffer.of(0xff), Buffer.from(this.#id)]);

  /** A format for printf that makes a record of the given format. */
  format(inner: string): string {
    return `'\\377${this.#id}${inner}\\377${this.#id}'`;
  }

  /** The mark alone as a format, to print before and after a record that several commands write. */
  get edge(): string {
    return `'\\377${this.#id}'`;
  }

  /** Gives a function to call with each chunk of one stream. */
  reader(other: (bytes: Buffer) => void, record: (text: Buffer) => void): (chunk: Buffer) => void {
    const mark = this.#mark;
    let held: Buffer = Buffer.alloc(0);
    let inside: Buffer[] | undefined;
    const pass = (bytes: Buffer): void => {
      if (inside) inside.push(bytes);
      else if (bytes.length > 0) other(bytes);
    };
    return (chunk) => {
      let rest = held.length > 0 ? Buffer.concat([held, chunk]) : chunk;
      for (let at = rest.indexOf(mark); at >= 0; at = rest.indexOf(mark)) {
        pass(rest.subarray(0, at));
        rest = rest.subarray(at + mark.length);
        const finished = inside;
        inside = finished ? undefined : [];
        if (finished) record(Buffer.concat(finished));
      }
      const last = rest.lastIndexOf(0xff);
      const begun = last >= 0 && mark.subarray(0, rest.length - last).equals(rest.subarray(last));
      held = rest.subarray(begun ? last : rest.length);
      pass(rest.subarray(0, rest.length - held.length));
    };
  }
}
