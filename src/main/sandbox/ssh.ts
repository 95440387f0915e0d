/** In the setup folder. */
export const TUNNEL = 'tools/tunnel';

/** Joins its input and output to a host and port through the proxy, since ssh does not read `http_proxy`. */
export function tunnelScript(proxyPort: number): string {
  return `#!/bin/bash
exec 3<>/dev/tcp/127.0.0.1/${proxyPort} || exit
[[ $1 = *:* ]] && set -- "[$1]" "$2"
printf 'CONNECT %s:%s HTTP/1.1\\r\\nHost: %s:%s\\r\\n\\r\\n' "$1" "$2" "$1" "$2" >&3
read -r _ status _ <&3
while read -r line <&3 && [ "$line" != $'\\r' ]; do :; done
[ "$status" = 200 ] || { cat <&3 >&2; exit 1; }
cat <&0 >&3 &
exec cat <&3
`;
}

export function sshConfig(setup: string): string {
  return `Host * !localhost !127.0.0.1 !::1\n  ProxyCommand ${setup}/${TUNNEL} %h %p\n`;
}
