import type { Part } from '../model.ts';
import type { Archive } from './archive.ts';
import { type Content, headingMark, indent, labelled, paragraph, tableRow } from './content.ts';
import { child, descendants, type Element, elements, textOf } from './xml.ts';

const inside = (element: Element | undefined): string => elements(element).map(read).join('');
const roleOf = (shape: Element) => child(shape, 'nvSpPr', 'nvPr', 'ph')?.attributes.type;

function read(element: Element): string {
  switch (element.name) {
    case 't':
      return textOf(element);
    case 'br':
      return '\n';
    case 'p':
      return paragraph(indent(Number(child(element, 'pPr')?.attributes.lvl ?? 0)), inside(element));
    case 'tr':
      return tableRow(elements(element, 'tc').map(inside));
    case 'sp': {
      const role = roleOf(element);
      if (role === 'title' || role === 'ctrTitle') return paragraph(headingMark(1), inside(element).trim());
      return role === 'sldNum' ? '' : inside(element);
    }
    case 'pic':
      return paragraph('', labelled('Picture', child(element, 'nvPicPr', 'cNvPr')?.attributes.descr ?? ''));
    case 'Fallback':
      return '';
    default:
      return inside(element);
  }
}

/** The figures that a chart was last drawn from. */
function chartText(chart: Element): string {
  const points = (series: Element, name: string): string[] => {
    const values: string[] = [];
    for (const point of descendants(child(series, name), 'pt'))
      values[Math.min(10_000, Number(point.attributes.idx))] ??= textOf(child(point, 'v'));
    return Array.from(values, (value) => value ?? '');
  };
  const rows = descendants(chart, 'ser').flatMap((series) => [
    tableRow(['', ...points(series, 'cat'), ...points(series, 'xVal')]),
    tableRow([points(series, 'tx').join(' '), ...points(series, 'val'), ...points(series, 'yVal')]),
  ]);
  const title = labelled('Chart', inside(child(chart, 'chart', 'title'))) || '[Chart]';
  return `${title}\n${[...new Set(rows)].join('')}`;
}

export async function readPptx(archive: Archive, path: string, presentation: Element): Promise<Content> {
  const relations = await archive.relations(path);
  const pages: Part[] = [];
  for (const { attributes } of elements(child(presentation, 'sldIdLst'))) {
    const target = relations.find(({ id }) => id === attributes[':id'])?.target ?? '';
    const slide = await archive.xml(target);
    const notes = (await archive.related(target, 'notesSlide'))
      .flatMap((page) => descendants(page, 'sp'))
      .filter((shape) => roleOf(shape) === 'body');
    const text = [
      inside(child(slide, 'cSld')),
      ...(await archive.related(target, 'diagramData')).map(inside),
      ...(await archive.related(target, 'chart')).map(chartText),
      labelled('Notes', notes.map(inside).join('')),
    ].join('\n');
    const hidden = ['0', 'false'].includes(slide.attributes.show ?? '');
    pages.push({ title: `Slide ${pages.length + 1}${hidden ? ' (hidden)' : ''}`, text });
  }
  return { kind: 'presentation', pages };
}
