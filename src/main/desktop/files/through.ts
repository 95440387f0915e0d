import { randomUUID } from 'node:crypto';
import type { Programs } from '../desktop.ts';
import { runScript } from '../programs/capture.ts';
import { codeIn, fileFault, notRegular, tooLarge } from './faults.ts';
import type { Entry, FileInfo, Files } from './files.ts';
import { fileInfo } from './mode.ts';

/** The statuses by which a script says that it met something other than a file, or too large a one. */
const NOT_REGULAR = 90;
const TOO_LARGE = 91;

/** The dot keeps line ends at the end of a name, which `$(…)` would drop. */
const COMMON = `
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

/** Arguments: the path, the number of bytes on stdin, and a name for the draft. */
const WRITE = `
resolve "$1"
draft=\${real%/*}/$3
if [ -e "$real" ]; then
  [ -f "$real" ] || exit ${NOT_REGULAR}
  [ -w "$real" ] || { true >>"$real"; exit 1; }
  umask 077
else
  make_folder "$real"
fi
trap 'rm -f -- "$draft" \${claimed:+"$claimed"}' EXIT
set -C
cat >"$draft" || exit 1
[ "$(stat -c %s -- "$draft")" = "$2" ] || fail 'the connection broke off'
if [ -e "$real" ]; then
  chown "$(stat -c %u:%g -- "$real")" "$draft" || chgrp "$(stat -c %g -- "$real")" "$draft"
  chmod "$(stat -c %a -- "$real")" "$draft"
fi 2>/dev/null
sync "$draft" 2>/dev/null
mv -f -- "$draft" "$real" && trap - EXIT`;

const CREATE = `
make_folder "$1"
if [ -e "$1" ] || [ -L "$1" ]; then fail 'File exists'; fi
set -C
true >"$1" || exit 1
claimed=$1
${WRITE}`;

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
    return runScript(programs, COMMON + script, [path, ...args.map(String)], options);
  }

  async function output(...call: Parameters<typeof run>): Promise<Buffer> {
    const [, path, [limit], options] = call;
    const { status, stdout, stderr } = await run(...call);
    if (status === 0) return stdout;
    if (status === TOO_LARGE) throw tooLarge(path, Number(limit));
    if (status === NOT_REGULAR) throw notRegular(path, (await stat(path, options?.signal))?.type ?? 'device');
    throw fileFault(path, codeIn(stderr));
  }

  async function stat(path: string, signal?: AbortSignal): Promise<FileInfo | null> {
    const { status, stdout, stderr } = await run(`exec stat -L -c '0x%f %s %h' -- "$1"`, path, [], {
      signal,
    });
    if (status !== 0) {
      const code = codeIn(stderr);
      if (code === 'ENOENT' || code === 'ENOTDIR') return null;
      throw fileFault(path, code);
    }
    const [mode = 0, size = 0, nlink = 1] = stdout.toString().split(' ').map(Number);
    return fileInfo({ mode, size, nlink });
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
      return found.toString().split('\0').slice(0, -1).map(entryOf);
    },
    async resolve(path, signal) {
      return (await output('resolve "$1"; printf %s "$real"', path, [], { signal })).toString();
    },
    write: (path, bytes) => save(WRITE, path, bytes),
    create: (path, bytes) => save(CREATE, path, bytes),
    async remove(path) {
      await output('exec rm -f -- "$1"', path, [], {});
    },
  };
}

function entryOf(line: string): Entry {
  return { path: line.slice(1), type: line[0] === 'd' ? 'folder' : line[0] === 'l' ? 'link' : 'file' };
}
