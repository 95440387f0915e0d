import { posix } from 'node:path';
import { unescape as decodeLeniently } from 'node:querystring';
import { Failure } from '../../shared/problem.ts';
import { type RoutineStep, SLOT, type StepOf } from '../../shared/routines/routines.ts';
import { fillSlots, isSelector, mapInput, varyingAt } from '../../shared/routines/texts.ts';
import { escapePattern, shorten } from '../../shared/text.ts';
import { bindValues, climbs } from './shell-values.ts';
import { namesSecret } from './values.ts';

const secretsIn = (text: string): number => text.split('{{secret:').length;
const varying = (text: string) =>
  [...text.matchAll(SLOT)].flatMap(([, kind, name = '']) =>
    kind && kind !== 'folder' ? { kind, name } : [],
  );
const isShell = ({ target }: StepOf<'type' | 'page_type'>): boolean =>
  target.place === 'terminal' || target.place === 'launcher';

/** Puts one run's values, results and folders into a routine's texts, each in the way that keeps it data there. */
export class Slots {
  readonly #known: Map<string, string>;

  constructor(values: Record<string, string>, { workFolder, home }: { workFolder: string; home: string }) {
    this.#known = new Map([
      ...Object.entries(values).map(([name, value]) => [`value:${name}`, value] as const),
      ['folder:work', workFolder],
      ['folder:home', home],
      ['folder:name', posix.basename(workFolder)],
    ]);
  }

  readonly lookUp = (kind: string, name: string): string | undefined => this.#known.get(`${kind}:${name}`);

  setResult(name: string, text: string): void {
    this.#known.set(`result:${name}`, text);
  }

  /** A value stays inside the string that it stands in. */
  selector(template: string): string {
    return fillSlots(template, (kind, name) => this.lookUp(kind, name)?.replace(/["'\\]/g, '\\$&'));
  }

  text(template: string): string {
    return this.#checked(template, fillSlots(template, this.lookUp));
  }

  command(template: string, shell?: 'bash' | 'powershell'): string {
    return this.#checked(template, bindValues(template, this.lookUp, shell));
  }

  /** A tool's input. What a field is called says whether a text there could be more than data. */
  input<T>(tool: string, template: T): T {
    return mapInput(template, (text, key) => {
      if (isSelector(tool, key)) return this.selector(text);
      if (/^paths?$/.test(key)) return this.path(text);
      if (key === 'url') return this.url(text);
      for (const { kind, name } of varying(text)) {
        const value = this.lookUp(kind, name) ?? '';
        const refuse = (why: string): Failure =>
          new Failure(`The ${kind} “${name}” ${why}.`, 'Give another, or change the step.');
        if (key === 'program') throw refuse('stands in place of a program’s name');
        if (key === 'script' && !/^[\p{L}\p{M}\p{N}_.@-]*$/u.test(value))
          throw refuse('stands in a script, so it may have only letters, digits and _ . @ -');
        if (key === 'args' && varyingAt(text) === 0 && /^-(?![\d.,]+$)/.test(value))
          throw refuse('starts with a hyphen, and the program would take it for an option');
      }
      return key === 'args' ? this.path(text) : this.text(text);
    });
  }

  /** A value that starts a path may be any path. One further on cannot lead out of its folder. */
  path(template: string): string {
    const path = this.text(template);
    if (varyingAt(template) === 0 || climbs(path) === climbs(template)) return path;
    throw new Failure(`A value leads out of its folder, to ${shorten(path, 200)}.`, 'Give it without “..”.');
  }

  /** A value that starts an address may be any address. One further on is a single part of it. */
  url(template: string): string {
    const filled = fillSlots(template, (kind, name, at) => {
      const value = this.lookUp(kind, name);
      if (value === undefined || (kind !== 'folder' && at === 0)) return value;
      return kind !== 'folder'
        ? encodeURIComponent(value)
        : value.split('/').map(encodeURIComponent).join('/');
    });
    return this.#checked(template, filled);
  }

  /** `earlier` are the steps before it, which may have begun the same command line. */
  typed(step: StepOf<'type' | 'page_type'>, earlier: readonly RoutineStep[]): string {
    const keys = step.target.multiline && !isShell(step) ? /[^\P{Cc}\n]/u : /\p{Cc}/u;
    const slot = varying(step.text).find(({ kind, name }) => keys.test(this.lookUp(kind, name) ?? ''));
    if (slot) {
      throw new Failure(
        `The ${slot.kind} “${slot.name}” has a line break, a tab or another control character, which would press a key.`,
        'Give it as one line.',
      );
    }
    if (!isShell(step)) return this.text(step.text);
    const start = earlier.findLastIndex(
      (each) => each.type !== 'key' && !(each.type === 'type' && isShell(each)),
    );
    const begun = earlier
      .slice(start + 1)
      .map((each) =>
        each.type === 'type' ? each.text : each.type === 'key' && /return|enter/i.test(each.keys) ? '\n' : '',
      )
      .join('')
      .replace(SLOT, 'x');
    return this.command(begun + step.text).slice(begun.length);
  }

  /** Whether a text on the screen is the expected one, once both are tidied. */
  matches(template: string, actual: string, tidy: (text: string) => string = (text) => text): boolean {
    const even = (text: string): string => tidy(text).replace(/\s+/g, ' ');
    return [String, encodeURI, encodeURIComponent].some((form) => {
      const filled = fillSlots(template, (kind, name) => {
        const value = this.lookUp(kind, name)?.trim();
        return value === undefined ? '\0' : (kind === 'folder' && form !== String ? encodeURI : form)(value);
      });
      const pattern = even(filled).split('\0').map(escapePattern).join('.*');
      return new RegExp(`^${pattern}$`, 'su').test(even(actual));
    });
  }

  /** Whether an address has the values that the recorded one had, in its query too. */
  carries(template: string, address: string): boolean {
    const words = (text: string): string => text.replaceAll('+', ' ').trim().toLowerCase();
    return varying(template).every(({ kind, name }) => {
      const value = this.lookUp(kind, name) ?? '';
      // A target's address is cut to length.
      return address.endsWith('…') || words(decodeLeniently(address)).includes(words(value));
    });
  }

  /** Values side by side could spell a secret's placeholder between them. */
  #checked(template: string, filled: string): string {
    if (secretsIn(filled) === secretsIn(template)) return filled;
    throw namesSecret(varying(template)[0]?.name ?? '');
  }
}
