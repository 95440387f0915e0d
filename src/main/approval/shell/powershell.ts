import { isCredential } from '../paths.ts';
import { quoted } from './call.ts';
import { asGlob } from './expand.ts';
import type { Report } from './report.ts';

/** PowerShell is code like any other. Its words are looked at only for what no sandbox or mode makes harmless. */
export function walkPowerShell(source: string, report: Report): void {
  const span = { start: 0, end: source.length };
  report.ask('unknown', 'Deskhand cannot tell what a PowerShell command would do.', 'anything', span);
  report.reachesDeskhand ||= /(^|[|;\n])[ \t"']*([^\s|;]*[\\/])?deskhand(\.\w+)?(?![^\s|;"'])/i.test(source);
  for (const [word] of source.replaceAll('\\', '/').matchAll(/'[^']*'|"[^"]*"|[^\s|;,'"]+/g)) {
    const path = word.replace(/^-\w+:|['"]/g, '');
    report.spend();
    report.notice(path, '');
    if (isCredential(asGlob(path.toLowerCase())))
      report.ask('credential', `${quoted(path)} may hold a credential.`, 'always', span);
  }
}
