import type { Records } from '../../programs/records.ts';

/** Names the command that a process came from. Children inherit it, even those that detach. */
export const COMMAND_MARK = '_DH_COMMAND';
/** The spawner reads this from a process that makes a connection. */
export const TICKET = '_DH_TICKET';
export const SECRET_PREFIX = '_dh_secret_';

/** Lists every variable without starting a process. */
const ALL_NAMES = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_']
  .map((letter) => `"\${!${letter}@}"`)
  .join(' ');

/** Variables that belong to one bash process, or to Deskhand. */
const NOT_STATE =
  'BASH|BASH_*|BASHOPTS|BASHPID|COMP_*|DIRSTACK|EPOCH*|EUID|FUNCNAME|GROUPS|HISTCMD|LINENO|PIPESTATUS|PPID|PWD|' +
  'RANDOM|SECONDS|SHELLOPTS|SHLVL|SRANDOM|UID|_|_dh_*|_DH_*';

/** Run before a saved state, so that what had been unset does not come back. */
export const FORGET_VARIABLES = '_dh_each unset -v\n';

/**
 * The shell that runs the commands. For each, it reads two NUL-terminated fields: code that prepares, and the
 * command. It reports on descriptor 97 and marks the end of the output on 98. It is one line, so that bash's
 * messages count lines from the command's first. The inner loop absorbs a stray `break`. The functions are
 * handed on with the state, so they must not contain this process's record mark.
 */
function commandLoop(records: Records): string {
  return `
    _dh_edge=${records.edge};
    _dh_each() {
      builtin local _dh_name _dh_names; _dh_names=();
      for _dh_name in ${ALL_NAMES}; do
        case $_dh_name in ${NOT_STATE}) ;; *) _dh_names+=("$_dh_name") ;; esac;
      done;
      builtin "$@" "\${_dh_names[@]}";
    };
    _dh_state() {
      builtin set +e;
      builtin unset -v "\${!${SECRET_PREFIX}@}";
      builtin printf "$_dh_edge"'state %s %s\\0' "$$" "$_DH_LEADER"; builtin pwd -P;
      builtin printf '\\0'; builtin jobs -p;
      builtin printf '\\0'; _dh_each declare -p;
      builtin echo "shopt -s \${BASHOPTS//:/ }"; builtin declare -f; builtin umask -p;
      builtin echo "shopt -so \${SHELLOPTS//:/ }"; builtin alias -p;
      builtin printf "$_dh_edge";
    } >&97 2>/dev/null;
    _dh_end() { builtin printf "$_dh_edge"'done %s'"$_dh_edge" "$1"; };
    trap '{ _dh_state; } 2>/dev/null' EXIT;
    shopt -s expand_aliases;
    _dh_status=0;
    while builtin :; do
      _dh_state; _dh_end "$_dh_status" >&97; _dh_end "$_dh_status" >&98;
      IFS= LC_ALL=C TMOUT= builtin read -r -d '' _dh_prepare || builtin exit;
      IFS= LC_ALL=C TMOUT= builtin read -r -d '' _dh_command || builtin exit;
      builtin eval "$_dh_prepare" </dev/null >/dev/null;
      builtin unset -v _dh_prepare;
      for _dh_once in 1; do builtin eval -- "$_dh_command" </dev/null >&98 2>&1; done;
      _dh_status=$?;
    done`.replace(/\n\s*/g, ' ');
}

/**
 * The program to start, with `prefix` put before the shell itself.
 * An outer bash outlives the shell to report how it ended, after all of its output.
 * The output goes through cat for two reasons: /dev/stdout cannot be opened when it is a socket, and background
 * jobs must be able to go on writing once Deskhand has stopped listening.
 */
export function driverArguments(records: Records, prefix: readonly string[]): string[] {
  const ended = `printf ${records.format('exit %s')} $status`;
  const outer = `
    exec 97>&2 2>/dev/null > >(exec 97>&-; cat; exec cat >/dev/null)
    _DH_LEADER=$$ "\${@:2}" "$BASH" --noprofile --norc -c "$1" bash 98>&1
    status=$?
    ${ended} >&97; ${ended}
    read -r`;
  return ['bash', '--noprofile', '--norc', '-c', outer, 'bash', commandLoop(records), ...prefix];
}
