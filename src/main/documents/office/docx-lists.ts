import { indent, numeral } from './content.ts';
import { child, type Element, elements } from './xml.ts';

const STYLES: Record<string, string> = {
  lowerLetter: 'a',
  upperLetter: 'A',
  lowerRoman: 'i',
  upperRoman: 'I',
};

export const settingOf = (parent: Element | undefined, ...path: string[]): string | undefined =>
  child(parent, ...path)?.attributes[':val'];

/** Gives each list item's mark, in order. Word stores no numbers, though a contract refers to them. */
export function listMarks(numbering: Element | undefined): (list: string, level: number) => string {
  const find = (parent: Element | undefined, name: string, key: string, value: string | number | undefined) =>
    elements(parent, name).find(({ attributes }) => attributes[key] === String(value));
  const counters = new Map<Element, (number | undefined)[]>();
  const begun = new Set<string>();

  return (list, level) => {
    const instance = find(numbering, 'num', ':numId', list);
    const shared = find(numbering, 'abstractNum', ':abstractNumId', settingOf(instance, 'abstractNumId'));
    if (!shared || !(level >= 0 && level < 9)) return '';
    const override = (at: number) => find(instance, 'lvlOverride', ':ilvl', at);
    const setting = (at: number, name: string) =>
      settingOf(child(override(at), 'lvl') ?? find(shared, 'lvl', ':ilvl', at), name);
    const start = (at: number): number => Number(setting(at, 'start') ?? 1);
    if (setting(level, 'numFmt') === 'bullet') return `${indent(level)}- `;

    const counts = counters.get(shared)?.slice(0, level + 1) ?? [];
    const restart = begun.has(`${list} ${level}`) ? undefined : settingOf(override(level), 'startOverride');
    begun.add(`${list} ${level}`);
    for (let at = 0; at < level; at++) counts[at] ??= start(at);
    counts[level] = restart ? Number(restart) : (counts[level] ?? start(level) - 1) + 1;
    counters.set(shared, counts);
    const mark = (setting(level, 'lvlText') ?? '').replace(/%(\d)/g, (_, digit: string) => {
      const at = Number(digit) - 1;
      const format = setting(at, 'numFmt') ?? '';
      return format === 'none' ? '' : numeral(counts[at] ?? start(at), STYLES[format] ?? '1');
    });
    return mark && `${indent(level)}${mark} `;
  };
}
