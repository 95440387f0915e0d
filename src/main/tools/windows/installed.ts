import { posix } from 'node:path';
import type { Programs } from '../../programs/programs.ts';
import { runScript } from '../../programs/run-script.ts';

/** A program that the desktop's menu would offer. */
export interface MenuProgram {
  label: string;
  /** Its name on the PATH, and the options that make it this program: `libreoffice --calc`. */
  command: [string, ...string[]];
  opensFiles: boolean;
}

export interface Installed {
  programs: MenuProgram[];
  /** Those of the commands that tasks most often want. */
  commands: string[];
}

const COMMANDS =
  'python3 node git curl jq sqlite3 pandoc pdftotext tesseract convert ffmpeg zip unzip gcc make'.split(' ');

/** The entries in the home are left out, since a task can write those. */
const LIST = String.raw`
for name do command -v "$name" >/dev/null && echo "command=$name"; done
IFS=:; set --
for folder in ${'$'}{XDG_DATA_DIRS:-/usr/local/share:/usr/share}; do
  case $folder in "$HOME"/*) continue ;; esac
  for entry in "$folder"/applications/*.desktop; do [ -f "$entry" ] && set -- "$@" "$entry"; done
done
unset IFS
grep -hE '^(\[|(Name|Exec|Categories|NoDisplay|Hidden|Terminal) *=)' "$@" </dev/null | while IFS= read -r line; do
  printf '%s\n' "$line"
  case $line in Exec*) set -f; set -- ${'$'}{line#*=}; command -v "${'$'}{1##*/}" >/dev/null && echo Found=true ;; esac
done`;

function programIn(entry: string): MenuProgram[] {
  const [main = ''] = entry.split(/^\[/m);
  const field = (name: string): string => new RegExp(`^${name} *= *(.*)$`, 'm').exec(main)?.[1]?.trim() ?? '';
  const isOffered =
    field('Found') && !['NoDisplay', 'Hidden', 'Terminal'].some((name) => field(name) === 'true');
  const [path = '', ...words] = field('Exec').split(/\s+/);
  const options = words.filter((word) => !/^(%\w|--)$/.test(word));
  // Any other word makes it a launcher for something else, as in `sh -c …` or `flatpak run …`.
  const isPlain = options.every((word) => /^--[a-z-]+$/.test(word));
  if (!isOffered || !isPlain || /\bSettings\b/.test(field('Categories'))) return [];
  const opensFiles = words.some((word) => /^%[fu]$/i.test(word));
  return [{ label: field('Name'), command: [posix.basename(path), ...options], opensFiles }];
}

/** Asks the desktop itself, so that it holds for a sandbox's added programs and for another machine. */
export async function findInstalled(programs: Programs, signal?: AbortSignal): Promise<Installed> {
  const text = (await runScript(programs, LIST, COMMANDS, { signal })).stdout.toString();
  const [head = '', ...entries] = text.split(/^\[Desktop Entry\]\s*$/m);
  const all = entries.flatMap(programIn);
  return {
    programs: [...new Map(all.map((each) => [each.command.join(' '), each])).values()],
    commands: COMMANDS.filter((name) => head.includes(`command=${name}\n`)),
  };
}
