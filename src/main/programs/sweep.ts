/**
 * Defines `sweep MARK SESSION...` for sh. It kills every process that has MARK in its environment or is in one
 * of the sessions. A process group is not enough: `timeout`, `setsid` and job control all leave it.
 * It goes round again because a process may fork meanwhile.
 */
export const SWEEP = `
sweep() {
  mark=$1; shift
  for session do [ "$session" -gt 1 ] || return; kill -s KILL -- "-$session"; done
  for round in 1 2 3 4 5; do
    found=$(
      grep -lsF -e "$mark" /proc/[0-9]*/environ
      for session do grep -lsE "[)] [^Z] [0-9]+ [0-9]+ $session " /proc/[0-9]*/stat; done
    )
    [ -n "$found" ] || break
    for file in $found; do file=\${file#/proc/}; kill -s KILL "\${file%/*}"; done
  done
} 2>/dev/null
`;
