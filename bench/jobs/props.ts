/** The files and pages that jobs are made of. */
import { mkdirSync, writeFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { dirname, join } from 'node:path';

export function writeFiles(folder: string, files: Record<string, string | Buffer>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** As Excel saves it. */
export const csv = (rows: (string | number)[][]) =>
  `\uFEFF${rows.map((row) => row.map((cell) => (`${cell}`.includes(',') ? `"${cell}"` : cell)).join(',')).join('\r\n')}\r\n`;

/** One page of ASCII lines, with no brackets in them. */
export function pdf(lines: string[]) {
  const text = `BT /F1 12 Tf 18 TL 60 780 Td ${lines.map((line) => `(${line}) '`).join(' ')} ET`;
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Kids [3 0 R] /Count 1 >>',
    '<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>',
    `<< /Length ${text.length} >>\nstream\n${text}\nendstream`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
  ];
  let file = '%PDF-1.4\n';
  let table = 'xref\n0 6\n0000000000 65535 f \n';
  for (const [index, object] of objects.entries()) {
    table += `${`${file.length}`.padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return Buffer.from(`${file}${table}trailer\n<< /Size 6 /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`);
}

export const escaped = (text: string) => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

const STYLE = `body { margin: 0; font: 16px/1.5 sans-serif; color: #222; background: #f5f6f8 }
header { display: flex; gap: 24px; padding: 14px 32px; color: #fff; background: #24466b } header a { color: #dce8f5 }
main { max-width: 720px; margin: 24px auto; padding: 8px 32px 24px; background: #fff; border: 1px solid #d8dce2 }
label { display: block; margin: 12px 0 } fieldset { margin: 12px 0; border: 1px solid #d8dce2 }
input:not([type=radio], [type=checkbox]), select, textarea { display: block; width: 340px; padding: 7px; font: inherit }
button, .button { padding: 8px 20px; border: 0; font: inherit; color: #fff; background: #1c64b4; text-decoration: none }
th, td { padding: 4px 20px 4px 0; text-align: start } [role=alert] { padding: 8px; color: #8a1414; background: #fdeaea }
footer, small { color: #666; font-size: 13px } footer { text-align: center }`;

/** Gives a function that sends a page in one site's frame. */
export function framed(site: string, { nav = '', lang = 'en' } = {}) {
  return (response: ServerResponse, title: string, body: string, status = 200) => {
    response.writeHead(status, { 'content-type': 'text/html; charset=utf-8' });
    response.end(`<!doctype html><html lang="${lang}" dir="${lang === 'ar' ? 'rtl' : 'ltr'}">
<title>${title} – ${site}</title><style>${STYLE}</style>
<header><strong>${site}</strong>${nav}</header><main><h1>${title}</h1>${body}</main><footer>© ${site}</footer></html>`);
  };
}

export function redirect(response: ServerResponse, location: string, headers = {}) {
  response.writeHead(303, { location, ...headers }).end();
}
