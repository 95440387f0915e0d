import { ANY } from '../../paths.ts';
import { type Arg, type Call, DEEP, here, type Judge, type Programs } from '../call.ts';
import { checkOptions, harmless, touchAll, usage } from '../options.ts';

/** Prints some of its input lines unchanged, so a list of names stays one. */
function filter(listing: string): Judge {
  return (call) => {
    const { operands, has } = checkOptions(call, listing);
    touchAll(call, 'read', operands);
    if (operands.length === 0 && !has('-c --bytes')) call.output = call.input?.words;
  };
}

/** Its second operand is a file to write. */
function converter(listing: string): Judge {
  return (call) => {
    const { operands } = checkOptions(call, listing);
    touchAll(call, 'read', operands.slice(0, 1));
    touchAll(call, 'overwrite', operands.slice(1));
  };
}

function search(call: Call, paths: Arg[], recursive: boolean, listsNames: boolean): void {
  const roots = recursive && paths.length === 0 ? [here(call)] : paths;
  touchAll(call, recursive ? 'search' : 'read', roots);
  if (listsNames) call.output = roots.map(({ text }) => (recursive ? `${text}/${DEEP}` : text));
}

const grep: Judge = (call) => {
  const { operands, has, values } = checkOptions(
    call,
    `* -emABCdD= -f< --regexp= --file< --max-count= --include= --exclude= --exclude-dir= --context= --recursive
     --dereference-recursive --directories= --after-context= --before-context=`,
  );
  const paths = has('-e -f --regexp --file') ? operands : operands.slice(1);
  const recursive = has('-r -R -d --recursive --dereference-recursive --directories');
  touchAll(call, 'read', values('--include'));
  search(call, paths, recursive, has('-l -L'));
  if (paths.length === 0 && !recursive && !has('-o -c -n -b -H --only-matching'))
    call.output = call.input?.words;
};

const ripgrep: Judge = (call) => {
  const { operands, has, values } = checkOptions(
    call,
    `-iIsSwxvnNlcoFPUHuaLq0p -egtTmABCMrjd= -f< --files --hidden --no-ignore --glob= --iglob= --type= --type-not= --json
     --ignore-case --smart-case --line-number --no-heading --heading --count --files-with-matches --fixed-strings --color=
     --max-count= --max-depth= --context= --only-matching --word-regexp --invert-match --multiline --regexp= --sort= --stats`,
  );
  if (has('--files')) return;
  const paths = has('-e -f --regexp') ? operands : operands.slice(1);
  touchAll(call, 'read', values('-g --glob'));
  search(call, paths, paths.length > 0 || !call.input, has('-l'));
};

const jq: Judge = (call) => {
  const args = [...call.args];
  for (let i = 0; i < args.length; i++) {
    const option = args[i]?.text ?? '';
    if (!/^--(arg|argjson|slurpfile|rawfile)$/.test(option)) continue;
    const taken = args.splice(i--, 3);
    if (option.endsWith('file')) touchAll(call, 'read', taken.slice(2));
  }
  const listing = `-rcnsSejaCMR --raw-output --compact-output --null-input --slurp --sort-keys --exit-status --raw-input
    --tab --indent= --join-output`;
  const [program, ...paths] = checkOptions({ ...call, args }, listing).operands;
  if (/(?<![.\w"])env\b|\$ENV/.test(program?.text ?? '')) {
    call.ask('credential', 'It reads the environment, which may hold credentials.', 'session', program);
  }
  touchAll(call, 'read', paths);
};

export const reading: Programs = {
  // These show names, sizes and sums, never what a file holds.
  'stat du df wc readlink realpath namei lsattr getfacl cksum sum b2sum md5sum sha1sum sha256sum sha512sum shasum':
    harmless,
  'locate plocate whereis whatis apropos mountpoint pathchk': harmless,
  'expr factor cal ncal yes tr numfmt bc sleep clear tput': harmless,
  'ls dir vdir': (call) => {
    const { operands, has } = checkOptions(call, '* --all --almost-all');
    if (has('-l -R')) return;
    const hidden = has('-a -A --all --almost-all') ? [`.${ANY}`] : [];
    call.output = [ANY, ...hidden, ...operands.map((arg) => arg.text)];
  },
  which: (call) => {
    if (call.args.every(({ text }) => /^\w[\w.-]*$/.test(text))) call.output = [`/usr/bin/${ANY}`];
  },
  seq: (call) => {
    if (call.args.every((arg) => /^(\d+|-w)$/.test(arg.text))) call.output = [ANY];
  },
  'cat tac nl rev od hexdump hd strings base64 base32 cmp comm join paste fold fmt expand unexpand column pr look tsort':
    usage('*', 'read'),
  'zcat bzcat xzcat zstdcat more readelf nm objdump size': usage('*', 'read'),
  cut: usage('* -dfcb= --delimiter= --fields=', 'read'),
  'head tail': filter('* -nc= --lines= --bytes='),
  sort: filter(
    `-bdfghiMnRrVcCsuzm -ktS= -o> --output> --key= --field-separator= --reverse --numeric-sort --unique --stable --check
     --human-numeric-sort --version-sort --ignore-case --general-numeric-sort --zero-terminated --parallel=`,
  ),
  shuf: usage('-erz -ni= -o>', 'read'),
  uniq: converter('-cdDuiz -fsw= --count --repeated --unique --ignore-case'),
  xxd: converter('! -r -p -ps -u -b -i -e -l= -s= -c= -g='),
  'diff colordiff diff3': usage('* -UCxI= --from-file< --to-file<', 'search'),
  'less bat batcat': usage('-NSRFXipn --plain --style= --paging=', 'read'),
  file: usage('-bizLksh --mime --mime-type --mime-encoding --brief'),
  tree: usage(
    '-adfhislpugDCFJnrt -LIP= -o> --du --dirsfirst --noreport --prune --gitignore --filelimit= --charset=',
  ),
  'fd fdfind': usage(
    '-HIiasplL0gFu -etdES= --type= --extension= --hidden --no-ignore --max-depth= --exclude= --glob',
  ),
  'man info': usage('-kfaw'),
  iconv: usage('-cls -ft= -o> --from-code= --to-code= --output>', 'read'),
  'grep egrep fgrep zgrep': grep,
  rg: ripgrep,
  'jq yq': jq,
};
