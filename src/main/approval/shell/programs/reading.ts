import { type Arg, type Call, here, type Judge, type Programs } from '../call.ts';
import {
  checkOptions,
  harmless,
  parseOptions,
  reports,
  subcommands,
  touchAll,
  unknown,
  usage,
} from '../options.ts';
import { showsEnvironment } from './wrappers.ts';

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
  uniq: converter('-cdDuiz -fsw= --count'),
  xxd: converter('! -p -u -b -l= -s= -c= -g='),
  pdftotext: converter('! -layout -raw -q -nopgbrk -f= -l= -enc=', true),
  diff: usage('* -UCxI= --from-file< --to-file<', 'search'),
  less: usage('-NSRFXin', 'read'),
  iconv: usage('-cls -ft= -o>', 'read'),
  file: usage('-bizLksh --mime --mime-type --mime-encoding --brief'),
  tree: usage('-adfhislpugDCFJnrt -LIP= --du --dirsfirst --noreport'),
  ffprobe: usage(
    '! -hide_banner -show_format -show_streams -show_entries= -select_streams= -v= -of=',
    'read',
  ),
  man: usage('-kfaw'),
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
  sqlite3: (call) => {
    const [database, ...queries] = checkOptions(call, '! -header -csv -column -json -readonly').operands;
    const reads = /^(?!.*(file|load_extension|edit|\uFDD1))(select\b[^;]*;?|\.tables|\.schema[ \w]*)$/is;
    if (database) call.touch('read', database);
    if (queries.length === 0 || !queries.every(({ text }) => reads.test(text))) unknown(call);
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
  ip: subcommands('! -br -4 -6', { 'a addr link r route': subcommands('', { '- show': harmless }) }),
  ss: reports('-tulnpax46H'),
  crontab: (call) => (call.args.length === 1 ? reports('-l') : unknown)(call),
  dpkg: reports('-lLsS --list --print-architecture', unknown, 20),
  journalctl: reports('-xefkrq -b? -unpo= --no-pager --user --since= --until='),
  systemctl: subcommands('--user --no-pager', { '- status is-active is-enabled list-units': harmless }),
  'docker podman': subcommands('', { 'ps images logs version info': harmless }),
};
