import { isCredential } from '../paths.ts';
import { quoted, words } from './call.ts';
import { asGlob } from './expand.ts';
import type { Report } from './report.ts';

const READERS = new Set(
  words(`
    get-childitem get-content get-item get-itemproperty get-location get-process get-service get-date get-command get-member
    get-help get-host get-computerinfo get-filehash get-psdrive get-volume get-disk get-timezone get-culture get-alias
    get-module get-acl get-netipaddress get-netadapter get-uptime get-hotfix get-ciminstance test-path resolve-path
    select-object select-string sort-object where-object measure-object group-object format-table format-list format-wide
    out-string convertto-json convertfrom-json convertto-csv write-output write-host
    ls dir gci cat gc type pwd echo select sort where measure ft fl whoami hostname
  `),
);
/** No variable, script block, sub-expression, redirection or escape; PowerShell also takes curly quotes as quotes. */
const TOKEN =
  /[ \t]+|([|;\r\n])|'([^'\u2018-\u201f]*)'|"([^"$`\u2018-\u201f]*)"|([\p{L}\p{N}_.,:*?/\\~=+-]+)/uy;
const PRIVATE = /^(env|variable|cert|hk[a-z]+|registry):|^\/\/|appdata|^-(computername|cimsession|online)/i;

/** Lets plain reading pipelines pass, and asks about the rest. */
export function walkPowerShell(source: string, report: Report): void {
  let part: string[] = [];
  for (let start = 0; start < source.length; start = TOKEN.lastIndex) {
    report.spend();
    TOKEN.lastIndex = start;
    const match = TOKEN.exec(source);
    if (!match) {
      const reason = 'Deskhand understands only plain PowerShell commands that read.';
      report.ask('unknown', reason, 'anything', { start, end: source.length });
      break;
    }
    if (match[1]) part = [];
    const text = match[2] ?? match[3] ?? match[4];
    if (text === undefined) continue;
    const span = { start, end: TOKEN.lastIndex };
    part.push(text);
    if (part.length === 1) {
      report.parts.push(part);
      report.reachesDeskhand ||= /(^|[\\/])deskhand(\.\w+)?$/i.test(text);
      if (READERS.has(text.toLowerCase())) continue;
      if (/^(remove-|clear-|(rm|del|rd|ri|rmdir|erase)$)/i.test(text)) {
        report.ask('deletes', `${quoted(text)} deletes.`, 'anything', span, [part]);
      } else
        report.ask('unknown', `Deskhand cannot tell what ${quoted(text)} would do.`, 'anything', span, [
          part,
        ]);
    }
    const paths = text
      .replace(/^-\w+:/, '')
      .replaceAll('\\', '/')
      .split(',');
    for (const path of paths) report.notice(path, '');
    if (paths.some((path) => PRIVATE.test(path) || isCredential(asGlob(path.toLowerCase())))) {
      report.ask('credential', `${quoted(text)} may hold or hand over a credential.`, 'always', span);
    }
  }
}
