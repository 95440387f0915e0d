import { posix } from 'node:path';
import { ANY } from '../paths.ts';
import { HIDDEN, type ShellState } from './call.ts';

/** Safe to pass to any program: none of these names a program to run or a file to write. */
const SAFE_TO_EXPORT =
  /^(LANG|LANGUAGE|LC_[A-Z]+|TZ|TERM|COLUMNS|LINES|NO_COLOR|FORCE_COLOR|CLICOLOR|DISPLAY|CI|DEBUG|VERBOSE|NODE_ENV|PORT|DEBIAN_FRONTEND|TIME_STYLE|GTK_THEME|GDK_SCALE|PYTHONUNBUFFERED|GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL|DATE)|GIT_TERMINAL_PROMPT|MY_?[A-Z_]+|FOO|BAR|NAME|(?!.*(proxy|config))[a-z][a-z0-9_]*)$/;
/** Read by the shell or likely to be exported already, so that even a plain assignment has an effect. */
const INFLUENTIAL =
  /^(IFS|ENV|PS\d|PWD|OLDPWD|SHELL|TMPDIR|VISUAL|BROWSER|POSIXLY_CORRECT|XAUTHORITY|auto_resume|histchars)$|^(BASH|LD_|GIT_|XDG_|SSH_|DBUS_|GTK_|QT_|LESS|HIST|PROMPT_|PYTHON|PERL|NODE_|RUBY|npm_)|(PATH|HOME|PAGER|EDITOR|OPTS|OPTIONS|IGNORE|PROXY|proxy)$/;
const SECRET =
  /(^|_)(TOKEN|SECRET|PASSWORD|PASSWD|PASS|PASSPHRASE|KEY|APIKEY|CREDENTIALS?)(_|$)|PGPASSWORD|DATABASE_URL/;

export const isSecretName = (name: string) => SECRET.test(name);

export function isSafeAssignment(name: string, value: string, exported: boolean): boolean {
  if (!/^[A-Za-z_]\w*$/.test(name)) return false;
  if (/PAGER$/.test(name) && (value === 'cat' || value === '')) return true;
  return SAFE_TO_EXPORT.test(name) || (!exported && !INFLUENTIAL.test(name));
}

/** Bash runs the substitution in text such as `a[$(command)]` wherever it takes that text for a number or a name. */
export const hidesCode = (text: string) =>
  text.includes('[') && /\$[({]|`/.test(text.slice(text.indexOf('[')));

/** The shell outlives each command, so a variable that this command did not set may hold anything. */
export function valueOfVariable(name: string, shell: ShellState, home: string): string {
  if (name === 'PWD') return shell.cwd || HIDDEN;
  const known = shell.variables.get(name);
  if (known !== undefined) return known;
  if (name === 'HOME') return home;
  if (name === 'USER') return posix.basename(home);
  return ['?', '#', '!', '$', 'RANDOM', 'UID', 'SECONDS', 'PPID', 'DISPLAY'].includes(name) ? ANY : HIDDEN;
}

/** Keeps in `shell` only what also holds in `other`, for when either of two ways may have been taken. */
export function merge(shell: ShellState, other: ShellState): boolean {
  let differs = shell.cwd !== other.cwd;
  if (differs) shell.cwd = '';
  for (const name of new Set([...shell.variables.keys(), ...other.variables.keys()])) {
    if (shell.variables.get(name) === other.variables.get(name)) continue;
    differs = true;
    shell.variables.set(name, HIDDEN);
  }
  return differs;
}
