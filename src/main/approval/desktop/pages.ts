import type { Effect } from '../../../shared/actions/effects.ts';
import type { Finding } from '../../../shared/actions/verdicts.ts';
import { judgeFile, type Surroundings } from '../paths.ts';
import { siteOf } from '../sites.ts';
import { judgeControl } from './controls.ts';
import { quote } from './judgement.ts';

/** A page has a file as soon as it is attached. */
export function judgeAttaching(
  { files, target }: Extract<Effect, { type: 'attach' }>,
  surroundings: Surroundings,
): Finding[] {
  const names = files.map(
    ({ path, realPath }) => quote(path, 200) + (realPath === path ? '' : ` (really ${quote(realPath, 200)})`),
  );
  const reason = `It gives ${names.join(', ')} to ${quote(siteOf(target.url) ?? 'the page')}, which can upload ${files.length > 1 ? 'them' : 'it'} at once.`;
  const ofClick = target.role === 'document web' ? [] : judgeControl(target).findings;
  return [
    { risk: 'sends', reason },
    ...files.flatMap((file) => judgeFile({ type: 'file', operation: 'read', ...file }, surroundings)),
    ...ofClick.filter(({ doubt, risk }) => !doubt && risk !== 'sends'),
  ];
}

/** Its requests are held, but it can also read the page's logins and carry them off in an address. */
export function judgeScript({ nearSecrets }: Extract<Effect, { type: 'script' }>): Finding {
  return nearSecrets
    ? { risk: 'credential', reason: 'The script could read a password or a secret that is in the page.' }
    : { risk: 'unknown', reason: 'Deskhand cannot tell what the script does in the page.', doubt: 'script' };
}
