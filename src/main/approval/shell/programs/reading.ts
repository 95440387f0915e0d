import { type Arg, type Call, here, isExact, type Judge, type Programs } from '../call.ts';
import { checkOptions, harmless, parseOptions, reports, touchAll, unknown, usage } from '../options.ts';
import { showsEnvironment } from './wrappers.ts';

/** Prints or drops lines, or is one replacement. Any other script may write a file or run a program. */
const PLAIN_SED =
  /^([\d,$;pdq ]+|(\/(\\.|[^\\/\n])*\/,?){1,2}[pd]|s(?<mark>[/|#,])((\\.|(?!\k<mark>)[^\\\n])*\k<mark>){2}[gpiI\d]*)$/;
const AWK_ACTS = /system|getline|ENVIRON|ARGV|SYMTAB|@/;

const sed: Judge = (call) => {
  const { operands, has, values } = checkOptions(call, '-nErsuz -e= -i?');
  const scripts = has('-e') ? values('-e') : operands.splice(0, 1);
  const isPlain = scripts.every(({ text }) => isExact(text) && PLAIN_SED.test(text));
  // With a value, -i also writes a backup.
  if (!isPlain || values('-i').some(({ text }) => text)) unknown(call);
  touchAll(call, 'read', operands);
  if (has('-i')) touchAll(call, 'change', operands);
};

const awk: Judge = (call) => {
  const [{ text } = here(call), ...paths] = checkOptions(call, '^ -Fv=').operands;
  const redirects = /[>|]/.test(text.split('print').slice(1).join());
  if (!isExact(text) || AWK_ACTS.test(text) || redirects) unknown(call);
  touchAll(call, 'read', paths);
};

/** Its second operand is a file to write. */
function converter(listing: string, needsTarget = false): Judge {
  return (call) => {
    const { operands } = checkOptions(call, listing);
    if (needsTarget && operands.length === 1) unknown(call);
    touchAll(call, 'read', operands.slice(0, 1));
    touchAll(call, 'overwrite', operands.slice(1));
  };
}

function searcher(listing: string, isDeep: (recursive: boolean, paths: Arg[], call: Call) => boolean): Judge {
  return (call) => {
    const { operands, has, values } = checkOptions(call, listing);
    const paths = has('-e -f --regexp --file') ? operands : operands.slice(1);
    const deep = isDeep(has('-r -R -d --recursive --dereference-recursive --directories'), paths, call);
    touchAll(call, 'read', values('--include -g --glob'));
    touchAll(call, deep ? 'search' : 'read', deep && paths.length === 0 ? [here(call)] : paths);
  };
}

/** Programs that only read, with the options under which that holds. */
export const reading: Programs = {
  // These show names, sizes, sums and the machine's state, never what a file holds.
  [`ls stat du df wc readlink realpath basename dirname which whereis locate getfacl cksum md5sum sha1sum sha256sum
    sha512sum shasum pdfinfo pdffonts identify zipinfo expr seq cal yes tr numfmt bc sleep clear tput uuidgen uname arch
    nproc uptime free id whoami groups who w tty locale getconf lsb_release vmstat lscpu lsblk lsusb lspci lsof findmnt
    pgrep pidof pstree top netstat lpstat dpkg-query apt-cache fc-list fc-match`]: harmless,
  'cat tac nl rev od hexdump strings base64 cmp comm join paste fold fmt expand column zcat bzcat xzcat more':
    usage('*', 'read'),
  'head tail': usage('* -nc= --lines= --bytes=', 'read'),
  cut: usage('* -dfcb= --delimiter= --fields=', 'read'),
  sort: usage(
    '-bdfghiMnRrVcCsuzm -ktS= -o> --key= --field-separator= --reverse --numeric-sort --unique',
    'read',
  ),
  sed,
  'awk gawk mawk nawk': awk,
  uniq: converter('-cdDuiz -fsw= --count'),
  pdftotext: converter('! -layout -raw -q -nopgbrk -f= -l= -enc=', true),
  diff: usage('* -UCxI= --from-file< --to-file<', 'search'),
  file: usage('-bizLksh --mime --mime-type --mime-encoding --brief'),
  tree: usage('-adfhislpugDCFJnrt -LIP= --du --dirsfirst --noreport'),
  'grep egrep fgrep zgrep': searcher(
    `* -emABCdD= -f< --regexp= --file< --max-count= --include= --exclude= --exclude-dir= --context= --recursive
     --dereference-recursive --directories= --after-context= --before-context=`,
    (recursive) => recursive,
  ),
  rg: searcher(
    '-iIsSwxvnNlcoFPUHuaLq0p -egtTmABCM= -f< --hidden --no-ignore --glob= --type= --no-heading --count --color=',
    (_, paths, call) => paths.length > 0 || !call.input,
  ),
  jq: (call) => {
    const [program, ...paths] = checkOptions(
      call,
      '-rcnsSejaCMR --raw-output --slurp --tab --indent=',
    ).operands;
    if (/(?<![.\w"])env\b|\$ENV/.test(program?.text ?? '')) showsEnvironment(call);
    touchAll(call, 'read', paths);
  },
  ps: (call) => {
    const { operands } = parseOptions(call.args, '* -opuUCgGt= --sort= --format= --pid= --ppid=');
    if (operands.some(({ text }) => /^[a-z]+$/i.test(text) && text.includes('e'))) showsEnvironment(call);
  },
  date: (call) => {
    const { operands } = checkOptions(call, '-uR -dr= -I? --date= --utc --iso-8601?');
    if (operands.some(({ text }) => !text.startsWith('+'))) unknown(call);
  },
  hostname: reports('-Iifs'),
};
