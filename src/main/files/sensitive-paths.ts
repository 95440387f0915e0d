import { posix } from 'node:path';

// What a path's names say about the file: that it holds a credential, or is run later.

/** Stands in a path for a wildcard. It is a Unicode noncharacter, so that a real `*` stays a plain letter. */
export const ANY = '\uFDD0';

const list = (names: string) => names.trim().split(/\s+/);
export const segments = (path: string) => path.split('/').filter(Boolean);

/** Runs of names that mark a credential wherever they are in a path. */
export const CREDENTIAL_PLACES = list(`
  .ssh .gnupg .aws .azure .kube .docker/config.json .netrc .pgpass .my.cnf .npmrc .pypirc .git-credentials .env .envrc
  .password-store .pki .vault-token .s3cfg .boto .Xauthority .htpasswd .msmtprc .authinfo .terraform.d .gem/credentials
  .cargo/credentials.toml .m2/settings.xml .claude/.credentials.json .codex/auth.json .electrum .bitcoin
  .bash_history .zsh_history .mozilla .thunderbird .librewolf .local/share/keyrings .local/share/kwalletd .local/state/deskhand
  .config/gcloud .config/gh .config/hub .config/rclone .config/op .config/sops .config/git/credentials .config/mozilla
  .config/google-chrome .config/chromium .config/BraveSoftware .config/microsoft-edge .config/vivaldi .config/opera
  .config/deskhand-browsers .config/Signal .config/Slack .config/discord .config/Bitwarden .config/filezilla snap/chromium
  etc/shadow etc/shadow- etc/gshadow etc/ssl/private etc/wireguard etc/NetworkManager/system-connections run/secrets
`).map(segments);
const CREDENTIAL_NAME =
  /^(\.env\..+|.+\.env|id_(rsa|dsa|ecdsa|ed25519).*|ssh_host_.+_key|.+\.(pem|key|p12|pfx|jks|keystore|kdbx|ppk|keyring|ovpn|tfstate)|\.?(.+[-_.])?(credentials?|secrets?|passwords?|api[-_]?keys?|private[-_]?key|token)(\.(json|ya?ml|toml|txt|ini|csv|conf))?|service[-_]account.*\.json|logins\.json|key[34]\.db|cookies(\.sqlite|\.txt)?|login data|wallet\.dat)$/i;
/** For `grep -iE`: it matches every path of a credential, and some others. */
export const MAYBE_CREDENTIAL = `/${CREDENTIAL_NAME.source.slice(1)}|/(${CREDENTIAL_PLACES.map((place) => place.join('/')).join('|')})(/|$)`;
const PUBLIC_NAME = /\.(pub|example|sample|template|dist)$|^known_hosts$/;
const PROCESS_SECRETS = ['environ', 'mem'];

/** What is run or trusted later without anyone being asked. */
export const START_UP_PLACES = list(`
  .bashrc .bash_profile .bash_login .bash_logout .bash_aliases .bashrc.d .profile .zshrc .zshenv .zprofile .zlogin .inputrc
  .xinitrc .xprofile .xsession .xsessionrc .pam_environment .vimrc .vim .emacs .emacs.d .tmux.conf .curlrc .wgetrc .envrc
  .gitconfig .git .husky .github/workflows .pre-commit-config.yaml .vscode/tasks.json .ssh .gnupg .npmrc .lessfilter
  .config/autostart .config/systemd .config/environment.d .config/fish .config/git .config/nvim .config/mimeapps.list
  .config/plasma-workspace .config/openbox .config/i3 .config/pip .local/bin .local/lib .local/share/applications
  .local/share/systemd .local/share/dbus-1 .local/share/gnome-shell .cargo/bin var/spool/cron
`).map(segments);

/** Opening one of these may run or install it. */
export const isProgramFile = (name: string): boolean =>
  /\.(deb|rpm|appimage|flatpakref|snap|run|exe|msi|bat|jar|apk|xpi|crx|sh|desktop)$/i.test(name);

/** Whether text fits a pattern with wildcards, in linear time. */
export function fits(pattern: string, text: string): boolean {
  const [first = '', ...rest] = pattern.split(ANY);
  const last = rest.pop();
  if (last === undefined) return pattern === text;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

/** As in a shell, a wildcard does not stand for a leading dot. */
export function mayName(pattern: string | undefined, name: string): boolean {
  return pattern !== undefined && name.startsWith('.') === pattern.startsWith('.') && fits(pattern, name);
}

export function passesThrough(path: string, places: string[][]): boolean {
  const names = segments(path);
  return names.some((first, at) =>
    places.some(
      // A bare wildcard deep in a path is not `etc` or `run`.
      (place) =>
        (at === 0 || !first.startsWith(ANY)) && place.every((name, i) => mayName(names[at + i], name)),
    ),
  );
}

export function isCredential(path: string): boolean {
  const name = posix.basename(path);
  if (PUBLIC_NAME.test(name)) return false;
  if (mayName(segments(path)[0], 'proc') && path.startsWith('/') && segments(path).length > 2) {
    if (PROCESS_SECRETS.some((secret) => fits(name, secret))) return true;
  }
  return (name.length < 256 && CREDENTIAL_NAME.test(name)) || passesThrough(path, CREDENTIAL_PLACES);
}
