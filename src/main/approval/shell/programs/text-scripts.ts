import { ANY } from '../../paths.ts';
import { type Arg, type Call, isHidden, type Judge, type Programs, quoted } from '../call.ts';
import { checkOptions, touchAll, unknown } from '../options.ts';

const MAX_SCRIPT = 4_000;

// Each piece can match in only one way, so that a failing match does not backtrack for long.
const BRACKET = String.raw`\[(?:\^|(?!\^))(?:\]|(?!\]))(?:\[:\w+:\]|(?!\[:)[^\]\n])*\]`;
const PATTERN = String.raw`(?:\\.|${BRACKET}|(?!DELIMITER)[^\\\n[])*`;
const ADDRESS = String.raw`(?:\d+(?:~\d+)?|[+~]\d+|\$|/${PATTERN.replace('DELIMITER', '/')}/I?)`;
const PLAIN = String.raw`(?:\\[^]|(?!\1)[^\\\n])*`;
/** Every sed command but those that run a program (e) or name a file (r, R, w, W). */
const SED_COMMAND = new RegExp(
  `(?:${ADDRESS}(?: *, *${ADDRESS})?)?[ !]*(?:[{}]|[aic#].*|(?:` +
    String.raw`[sy]([^\\\n\w])${PATTERN.replace('DELIMITER', String.raw`\1`)}\1${PLAIN}\1[gpiImM\d]*` +
    String.raw`|[pPdDnNgGhHxz=]|[qQl] ?\d*|[:btT] ?\w*) *(?=[;}\n]|$))[\s;]*`,
  'y',
);

function isPlainSed(script: string): boolean {
  // A wildcard here is a number from a sum.
  const text = script.replaceAll(ANY, '1').trim();
  for (SED_COMMAND.lastIndex = 0; SED_COMMAND.lastIndex < text.length; ) {
    if (!SED_COMMAND.test(text)) return false;
  }
  return true;
}

const AWK_LITERAL = /"(?:\\.|[^"\\\n])*"|(?<=(?:^|[~(,{};&|!=\n]|printf?) {0,8})\/(?:\\.|[^/\\\n])+\//g;

function isPlainAwk(script: string): boolean {
  if (/\b(system|getline|ENVIRON|ARGV|SYMTAB)\b/.test(script)) return false;
  let code = script.replace(AWK_LITERAL, '0').replace(/(\\|,|&&|\|\|)\s*\n/g, ' ');
  if (/["@]|(?<!\|)\|(?!\|)/.test(code)) return false;
  // Inside brackets `>` compares; after `print` and outside them it writes a file.
  for (let i = 0; i < 5; i++) code = code.replace(/\((?![^()]*print)[^()]*\)/g, ' ');
  return !/\bprintf?\b[^;}\n]*>/.test(code);
}

function checkScripts(call: Call, scripts: Arg[], isPlain: (script: string) => boolean): void {
  const odd = scripts.find(({ text }) => isHidden(text) || text.length > MAX_SCRIPT || !isPlain(text));
  if (odd)
    call.ask('unknown', `This ${quoted(call.name)} script may write files or run programs.`, 'anything', odd);
}

const sed: Judge = (call) => {
  const { operands, has, values } = checkOptions(
    call,
    '-nErsuz -e= -i? --in-place? --expression= --quiet --silent --regexp-extended --null-data --posix --sandbox',
  );
  const given = values('-e --expression');
  const paths = given.length > 0 ? operands : operands.slice(1);
  checkScripts(call, given.length > 0 ? given : operands.slice(0, 1), isPlainSed);
  touchAll(call, 'read', paths);
  if (has('-i --in-place')) touchAll(call, 'change', paths);
  // It would also write a backup.
  if (values('-i --in-place').some(({ text }) => text)) unknown(call);
};

const awk: Judge = (call) => {
  const { operands } = checkOptions(call, '^ -Fv= --field-separator= --assign= --csv');
  checkScripts(call, operands.slice(0, 1), isPlainAwk);
  touchAll(call, 'read', operands.slice(1));
};

export const textScripts: Programs = { sed, 'awk gawk mawk nawk': awk };
