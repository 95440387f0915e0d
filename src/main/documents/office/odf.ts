import { encrypted, otherFormat } from '../faults.ts';
import type { Archive } from './archive.ts';
import { type Content, labelled } from './content.ts';
import { odfReader } from './odf-text.ts';
import { odsCollector } from './ods.ts';
import { child, descendants, elements, isTrue } from './xml.ts';

export const ODF_MANIFEST = 'META-INF/manifest.xml';

export async function readOdf(archive: Archive): Promise<Content> {
  const optional = (path: string) => (archive.has(path) ? archive.xml(path) : undefined);
  if (descendants(await optional(ODF_MANIFEST), 'encryption-data').length > 0) throw encrypted(archive.name);
  const collector = odsCollector(archive.name);
  const content = await archive.xml('content.xml', collector.take);
  const [body] = elements(child(content, 'body'));
  if (body?.name === 'spreadsheet') return { kind: 'spreadsheet', sheets: collector.sheets(content) };

  const styles = await optional('styles.xml');
  const textIn = odfReader([styles, child(content, 'automatic-styles')].filter((each) => each !== undefined));
  if (body?.name === 'presentation' || body?.name === 'drawing') {
    const unseen = descendants(child(content, 'automatic-styles'), 'style')
      .filter((style) => child(style, 'drawing-page-properties')?.attributes[':visibility'] === 'hidden')
      .map(({ attributes }) => attributes[':name']);
    const pages = elements(body, 'page').map((page, index) => ({
      title: `${body.name === 'drawing' ? 'Page' : 'Slide'} ${index + 1}${unseen.includes(page.attributes[':style-name']) ? ' (hidden)' : ''}`,
      text: textIn(page),
    }));
    return { kind: body.name, pages };
  }
  if (body?.name !== 'text') throw otherFormat(archive.name, 'a kind of OpenDocument file that has no pages');
  function margin(name: string, label: string): string {
    const texts = descendants(child(styles, 'master-styles'), name).map((each) =>
      labelled(label, textIn(each)),
    );
    return [...new Set(texts)].map((text) => text && `${text}\n`).join('');
  }
  return {
    kind: 'text document',
    text: margin('header', 'Header') + textIn(body) + margin('footer', 'Footer'),
    paged: isTrue(body.attributes[':use-soft-page-breaks']),
  };
}
