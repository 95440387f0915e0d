# Shared by the scripts, which all work from the project's root.
set -euo pipefail
cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../.."

note() { printf '%s\n' "$@" >&2; }
has() { command -v "$1" >/dev/null; }
is_root() { [[ $(id -u) -eq 0 ]]; }
is_ci() { [[ -n ${CI:-} && $CI != false && $CI != 0 ]]; }

# Asks before changing the system, unless root or in CI. No answer is a no.
agreed() {
  if is_root || is_ci; then return; fi
  local answer patience=5
  [[ ! -t 0 ]] || patience=3600
  printf '%s [y/N] ' "$1" >&2
  read -r -t "$patience" answer || note ''
  [[ ${answer:-} == [Yy]* ]]
}

as_root() {
  if is_root; then
    "$@"
  elif ! has sudo; then
    note "There is no sudo here. Run this as root: $*"
    return 1
  elif is_ci; then
    sudo -n "$@"
  else
    sudo "$@"
  fi
}
