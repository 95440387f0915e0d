import type { Archive } from './archive.ts';
import { type Content, headingMark, labelled, linked, PAGE_BREAK, paragraph, tableRow } from './content.ts';
import { listMarks, settingOf } from './docx-lists.ts';
import { child, descendants, type Element, elements, textOf } from './xml.ts';

/** Settings, and the second copy of a drawing for older programs. */
const SKIPPED = new Set(['pPr', 'rPr', 'sdtPr', 'Fallback', 'rt']);
const BODY_LEVEL = 9;
const MAX_STYLE_DEPTH = 20;

export async function readDocx(archive: Archive, path: string, document: Element): Promise<Content> {
  const related = async (type: string) => (await archive.related(path, type))[0];
  const byId = (list: Element[], key = ':id') => new Map(list.map((each) => [each.attributes[key], each]));
  const styles = byId(elements(await related('styles'), 'style'), ':styleId');
  const notes = {
    footnoteReference: ['Footnote', byId(elements(await related('footnotes')))],
    endnoteReference: ['Endnote', byId(elements(await related('endnotes')))],
    commentReference: ['Comment', byId(elements(await related('comments')))],
  } as const;
  const links = new Map((await archive.relations(path)).map(({ id, target }) => [id, target]));
  const listMark = listMarks(await related('numbering'));
  const paged = descendants(document, 'lastRenderedPageBreak').length > 0;

  function markOf(element: Element): string {
    const chain = [element];
    let style = styles.get(settingOf(element, 'pPr', 'pStyle'));
    for (; style && chain.length < MAX_STYLE_DEPTH; style = styles.get(settingOf(style, 'basedOn')))
      chain.push(style);
    const setting = (...names: string[]) =>
      chain.map((each) => settingOf(each, 'pPr', ...names)).find(Boolean);
    const named = /^heading (\d)$/i.exec(settingOf(chain[1], 'name') ?? '')?.[1];
    const level = named ? Number(named) - 1 : Number(setting('outlineLvl') ?? BODY_LEVEL);
    const list = setting('numPr', 'numId');
    const item = list ? listMark(list, Number(setting('numPr', 'ilvl') ?? 0)) : '';
    return level < BODY_LEVEL ? headingMark(level + 1) + item.trimStart() : item;
  }

  const inside = (element: Element | undefined): string => elements(element).map(read).join('');

  function cellsOf(row: Element): string[] {
    const gap = (count: string | undefined, less: number): string[] =>
      Array(Math.max(0, Math.min(63, Number(count) - less || 0))).fill('');
    return [
      ...gap(settingOf(row, 'trPr', 'gridBefore'), 0),
      ...descendants(row, 'tc').flatMap((cell) => [
        inside(cell),
        ...gap(settingOf(cell, 'tcPr', 'gridSpan'), 1),
      ]),
    ];
  }

  function read(element: Element): string {
    const { name, attributes } = element;
    switch (name) {
      case 't':
      case 'delText':
        return textOf(element);
      case 'tab':
      case 'ptab':
        return '\t';
      case 'br':
      case 'cr':
        return attributes[':type'] === 'page' && !paged ? PAGE_BREAK : '\n';
      case 'lastRenderedPageBreak':
        return PAGE_BREAK;
      case 'noBreakHyphen':
        return '-';
      case 'p':
        return paragraph(markOf(element), inside(element));
      case 'tr':
        return tableRow(cellsOf(element));
      case 'del':
      case 'moveFrom':
        return labelled('Deleted', inside(element));
      case 'hyperlink':
        return linked(inside(element), links.get(attributes[':id'] ?? ''));
      case 'txbxContent':
        return `\n${inside(element)}`;
      case 'docPr':
        return labelled('Picture', attributes.descr ?? '');
      case 'checkBox':
        return ['0', 'false'].includes(
          child(element, 'checked')
            ? (settingOf(element, 'checked') ?? '1')
            : (settingOf(element, 'default') ?? '0'),
        )
          ? '[ ]'
          : '[x]';
      case 'footnoteReference':
      case 'endnoteReference':
      case 'commentReference': {
        const [label, list] = notes[name];
        return labelled(label, inside(list.get(attributes[':id'])));
      }
      default:
        return SKIPPED.has(name) ? '' : inside(element);
    }
  }

  async function margin(type: string, label: string): Promise<string> {
    const texts = (await archive.related(path, type)).map((part) => labelled(label, inside(part)));
    return [...new Set(texts)].map((text) => text && `${text}\n`).join('');
  }

  const body = inside(child(document, 'body'));
  const text = (await margin('header', 'Header')) + body + (await margin('footer', 'Footer'));
  return { kind: 'text document', text, paged };
}
