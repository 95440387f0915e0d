import { Failure } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/text.ts';
import type { PartRange } from '../../documents/model.ts';
import { sliceWhole } from '../shell/clip.ts';
import type { ActionResult } from '../tool.ts';
import type { Tab } from './tab.ts';
import type { Visit } from './visit.ts';

const START_LENGTH = 3000;

/** The PDF that a tab shows, as the editor would give its file. */
export async function viewPdf(
  { context }: Visit,
  { page }: Tab,
  bytes: Uint8Array,
  range: PartRange | undefined,
  signal: AbortSignal,
): Promise<ActionResult> {
  const { viewDocument } = await import('../editor/document.ts');
  const viewing = { secrets: context.secrets, limits: context.model.images, signal, rangeName: 'pages' };
  return viewDocument({ bytes, name: shorten(context.secrets.redact(page.url()), 200) }, range, viewing);
}

export async function pdfStart(visit: Visit, tab: Tab, signal: AbortSignal): Promise<string> {
  try {
    const bytes = await tab.browser.pdfs.of(tab);
    const { content = [] } = bytes ? await viewPdf(visit, tab, bytes, undefined, signal) : {};
    const text = content.filter((part) => typeof part === 'string').join('\n');
    const isWhole = text.length <= START_LENGTH && content.length === 1;
    return isWhole ? text : `${sliceWhole(text, 0, START_LENGTH)}\n[browser_get_content gives more.]`;
  } catch (error) {
    if (error instanceof Failure) return error.message;
    throw error;
  }
}
