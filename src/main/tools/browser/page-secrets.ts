import { secretNamesIn } from '../../../shared/secrets.ts';
import { contentText, readContent } from './content.ts';
import { assertUsable } from './finding.ts';
import { ask, type Tab } from './tab.ts';
import type { Visit } from './visit.ts';

const WHOLE_LENGTH = 5_000_000;

/** The stored secrets that a page shows, and whether one of its fields holds a password. */
export async function secretsIn(
  { context }: Visit,
  tab: Tab,
  signal: AbortSignal,
): Promise<{ stored: string[]; hasPassword: boolean }> {
  await assertUsable(tab);
  const request = {
    scripts: tab.browser.scripts,
    localFiles: tab.localFiles,
    format: 'text',
    limit: WHOLE_LENGTH,
  } as const;
  const pieces = await ask(tab, () => readContent(tab.page.mainFrame(), undefined, request), signal);
  return {
    stored: secretNamesIn(contentText(pieces, context.secrets.redact)),
    hasPassword: pieces.some((piece) => typeof piece !== 'string' && piece.states.includes('filled')),
  };
}
