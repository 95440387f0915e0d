import { randomUUID } from 'node:crypto';
import type { Programs } from '../programs/programs.ts';
import { runScript } from '../programs/run-script.ts';
import { codeIn, fileFault, halfWritten, notRegular, tooLarge } from './faults.ts';
import type { Entry, FileInfo, Files } from './files.ts';
import { fileInfo } from './mode.ts';
import { bytesOf, nameOf } from './names.ts';

/** The statuses by which a script says what went wrong. */
const NOT_REGULAR = 90;
const TOO_LARGE = 91;
const HALF_WRITTEN = 92;

/** The path comes with octal escapes. The dot keeps line ends at the end of a name, which `$(…)` would drop. */
const COMMON = `
path=$(printf '%b.' "$1"); shift; set -- "\${path%.}" "$@"
fail() { echo "$1" >&2; exit 1; }
resolve() {
  real=$({ realpath -m -- "$1" 2>/dev/null || readlink -f -- "$1" || printf '%s\\n' "$1"; } && echo .)
  real=\${real%??}
  case $(stat -L -- "$1" 2>&1 >/dev/null) in *': Too many levels of symbolic links') fail 'Too many levels' ;; esac
}
make_folder() {
  said=$(mkdir -p -- "\${1%/*}/" 2>&1) && return
  case $said in *'File exists') fail 'Not a directory' ;; *) fail "$said" ;; esac
}
`;

const READ = `
size=$(stat -L -c %s -- "$1") || exit 1
[ -f "$1" ] || exit ${NOT_REGULAR}
[ "$size" -le "$2" ] || exit ${TOO_LARGE}
exec head -c "$(($2 + 1))" -- "$1"`;

/** Arguments: the path, the number of bytes on stdin, and a name for drafts. */
const RECEIVE = `
set -C
receive() {
  cat >"$1" || exit 1
  [ "$(stat -c %s -- "$1")" = "$2" ] || fail 'the connection broke off'
}
make_new() {
  make_folder "$1"
  if [ -e "$1" ] || [ -L "$1" ]; then fail 'File exists'; fi
  true >"$1" || exit 1
  made=$1 draft=\${1%/*}/$3
  trap 'rm -f -- "$draft" "$made"' EXIT
  receive "$draft" "$2"
  sync "$draft" 2>/dev/null
  mv -f -- "$draft" "$made" && trap - EXIT
}
`;

const CREATE = `${RECEIVE} make_new "$@"`;

/** The same steps as in overwrite.ts. */
const WRITE = `${RECEIVE}
resolve "$1"
[ -e "$real" ] || { make_new "$real" "$2" "$3"; exit; }
[ -f "$real" ] || exit ${NOT_REGULAR}
true <>"$real" || exit 1
fill() { dd if="$1" of="$real" bs=65536 conv=notrunc,fsync && truncate -s "$(stat -c %s -- "$1")" -- "$real"; }
folder=\${real%/*}/ mode=$(stat -c %a -- "$real")
[ -w "$folder" ] || folder=\${TMPDIR:-/tmp}/
copy=$folder$3 draft=$folder$3.new
umask 077
trap 'rm -f -- "$draft" "$copy"' EXIT
receive "$draft" "$2"
cat -- "$real" >"$copy" || exit 1
sync "$copy" 2>/dev/null
trap '' HUP INT TERM PIPE
said=$(fill "$draft" 2>&1) && said= || {
  rm -f -- "$draft"
  fill "$copy" 2>/dev/null || { trap - EXIT; printf %s "$copy"; exit ${HALF_WRITTEN}; }
  said=\${said:-it was cut off}
}
[ "$(stat -c %a -- "$real")" = "$mode" ] || chmod "$mode" "$real" 2>/dev/null
[ -z "$said" ] || fail "$said"`;

/** Arguments: the folder, the depth, the limit, and whether to list hidden names. */
const LIST = `
[ -d "$1" ] || { stat -L -- "$1" >/dev/null && fail 'Not a directory'; exit 1; }
[ -r "$1" ] && cd -P -- "$1" || fail 'Permission denied'
depth=$2 left=$3 hidden=$4
set -- .
while [ "$depth" -gt 0 ]; do
  depth=$((depth - 1)) parents=$#
  for parent do
    for path in "$parent"/* \${hidden:+"$parent"/.[!.]* "$parent"/..?*}; do
      if [ -L "$path" ]; then type=l
      elif [ -d "$path" ]; then type=d; [ "$depth" = 0 ] || set -- "$@" "$path"
      elif [ -e "$path" ]; then type=f
      else continue; fi
      [ "$left" -gt 0 ] || exit 0
      left=$((left - 1))
      printf '%s%s\\0' "$type" "\${path#./}"
    done
  done
  shift "$parents"
done`;

/** The files that `programs` see, in a sandbox or on another machine. Only sh and coreutils are needed there. */
export function filesThrough(programs: Programs): Files {
  async function run(
    script: string,
    path: string,
    args: (string | number)[],
    options: Parameters<typeof runScript>[3],
  ) {
    if (path.includes('\0')) throw fileFault(path, 'it has a NUL character');
    return runScript(programs, COMMON + script, [escaped(path), ...args.map(String)], options);
  }

  async function output(...call: Parameters<typeof run>): Promise<Buffer> {
    const [, path, [limit], options] = call;
    const { status, stdout, stderr } = await run(...call);
    if (status === 0) return stdout;
    if (status === TOO_LARGE) throw tooLarge(path, Number(limit));
    if (status === HALF_WRITTEN) throw halfWritten(path, nameOf(stdout));
    if (status === NOT_REGULAR) throw notRegular(path, (await stat(path, options?.signal))?.type ?? 'device');
    throw fileFault(path, codeIn(stderr));
  }

  async function stat(path: string, signal?: AbortSignal): Promise<FileInfo | null> {
    const { status, stdout, stderr } = await run(`exec stat -L -c '0x%f %s' -- "$1"`, path, [], {
      signal,
    });
    if (status !== 0) {
      const code = codeIn(stderr);
      if (code === 'ENOENT' || code === 'ENOTDIR') return null;
      throw fileFault(path, code);
    }
    const [mode = 0, size = 0] = stdout.toString().split(' ').map(Number);
    return fileInfo({ mode, size });
  }

  async function save(script: string, path: string, input: Uint8Array): Promise<void> {
    await output(script, path, [input.length, `.deskhand-${randomUUID()}`], { input });
  }

  return {
    stat,
    async read(path, limit, signal) {
      const bytes = await output(READ, path, [Math.min(limit, 2 ** 40)], { signal });
      if (bytes.length > limit) throw tooLarge(path, limit);
      return bytes;
    },
    async list(folder, { depth = 1, hidden = true, limit = Infinity } = {}, signal) {
      const found = await output(LIST, folder, [depth, Math.min(limit, 2 ** 30), hidden ? 'yes' : ''], {
        signal,
      });
      return nameOf(found).split('\0').slice(0, -1).map(entryOf);
    },
    async resolve(path, signal) {
      return nameOf(await output('resolve "$1"; printf %s "$real"', path, [], { signal }));
    },
    write: (path, bytes) => save(WRITE, path, bytes),
    create: (path, bytes) => save(CREATE, path, bytes),
    async remove(path) {
      await output('exec rm -f -- "$1"', path, [], {});
    },
  };
}

/** An argument can only carry UTF-8. */
function escaped(path: string): string {
  const octal = (byte: string): string => `\\0${byte.charCodeAt(0).toString(8)}`;
  return bytesOf(path)
    .toString('latin1')
    .replace(/[\\\x80-\xff]/g, octal);
}

function entryOf(line: string): Entry {
  return { path: line.slice(1), type: line[0] === 'd' ? 'folder' : line[0] === 'l' ? 'link' : 'file' };
}
