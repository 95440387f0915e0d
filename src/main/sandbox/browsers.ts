import { join } from 'node:path';
import { quote } from '../util/quote.ts';
import type { App } from './apps.ts';
import { RING_FIRST } from './browser-bell.ts';
import { INSIDE } from './sandbox.ts';

/** Under the desktop's home. Each folder in it is one browser profile. */
export const PROFILES = '.config/deskhand-browsers';

/** Chromium refuses port 1 without opening a connection, which silences services that have no off switch. */
const NOWHERE = 'http://127.0.0.1:1';

/**
 * Flags for any Chromium on a private desktop. The desktop's environment supplies the rest: the display, the
 * proxy, accessibility, and the work folder as the place for downloads.
 */
export function chromiumFlags(profileFolder: string): string[] {
  return [
    `--user-data-dir=${profileFolder}`,
    ...'--no-first-run --no-default-browser-check --disable-search-engine-choice-screen'.split(' '),
    ...'--hide-crash-restore-bubble --password-store=basic --force-renderer-accessibility'.split(' '),
    ...'--ozone-platform=x11 --disable-gpu --start-maximized --disable-smooth-scrolling'.split(' '),
    ...'--disable-background-networking --disable-component-update --disable-sync'.split(' '),
    ...'--disable-domain-reliability --disable-breakpad --no-pings'.split(' '),
    // The first two make requests that cannot be held.
    '--disable-features=BackgroundFetch,ServiceWorkerAutoPreload,Translate,OptimizationHints,MediaRouter,AutofillServerCommunication,NetworkTimeServiceQuerying,PreconnectToSearch,AimEnabled,AimServerEligibilityEnabled',
    `--gaia-url=${NOWHERE}`,
    `--gcm-checkin-url=${NOWHERE}`,
    `--component-updater=url-source=${NOWHERE}`,
    // Chromium's own sandbox refuses to run as root. `--test-type` hides the bar that says it is off.
    ...(process.getuid?.() === 0 ? ['--no-sandbox', '--test-type'] : []),
  ];
}

/** Whether a program here can make a sandbox of its own. Ubuntu's AppArmor profile for bubblewrap forbids that. */
export const CAN_NEST = 'unshare -Urpnf true 2>/dev/null';

/** Starts a Chromium in Deskhand's sandbox, which is then its only one where it cannot make its own. */
export const IN_SANDBOX = [
  'sh',
  '-c',
  `${CAN_NEST} || set -- "$@" --no-sandbox --test-type; exec "$@"`,
  'sh',
];

/**
 * A shell function, for a profile that is not in use. No flag does what these settings do. Chromium's offer to save
 * a password holds the password beside a button that shows it. And without the second, a window that is opened after
 * the start does not get the last session's tabs. Of two values for one key, Chromium takes the last.
 */
export const SET_PREFERENCES = `set_preferences() (
  umask 077; mkdir -p "$1/Default" && cd "$1/Default" || exit
  wanted='"credentials_enable_service":false,"session":{"restore_on_startup":1}'
  grep -qs '"' Preferences || { echo "{$wanted}" >Preferences; exit; }
  grep -qF '"credentials_enable_service":false' Preferences && grep -qF '"restore_on_startup":1' Preferences ||
    sed -zi 's/}[[:space:]]*$/,'"$wanted}/" Preferences
)`;

/** What the launcher and the shell run for a program. Browsers get their profile in the desktop's home. */
export function launchScript({ id, command }: App, home: string): string {
  const profile = join(home, PROFILES, id);
  const script = (before: string, flags: string[], prefix: string[] = []): string =>
    `#!/bin/sh\n${before}\nexec ${[...prefix, ...command, ...flags].map(quote).join(' ')} "$@"\n`;
  if (id === 'firefox') return script(waitForFirefox(profile), ['--profile', profile]);
  if (id === 'terminal') return script('export PATH="$PATH:$HOME/.local/bin" PYTHONNOUSERSITE=', []);
  if (id !== 'chromium') return script('', []);
  // Its new-tab page is fetched from its search engine. Restoring a session is what keeps the logins that would
  // end with the browser.
  // In /tmp, confined code could hand it addresses through its socket.
  const before = `${RING_FIRST}\nexport TMPDIR="$XDG_RUNTIME_DIR"\n${SET_PREFERENCES}\nset_preferences ${quote(profile)}\n[ $# -gt 0 ] || set about:blank`;
  return script(
    before,
    [...chromiumFlags(profile), '--restore-last-session'],
    home === INSIDE.home ? IN_SANDBOX : [],
  );
}

/**
 * Late in its start, Firefox loads its home page into the selected tab, which cancels an address handed over
 * before then. So a second command waits while a running Firefox holds the profile and has yet to end its start.
 */
function waitForFirefox(profile: string): string {
  const [lock, stages] = ['lock', 'sessionCheckpoints.json'].map((name) => quote(join(profile, name)));
  return `for _ in $(seq 200); do
  holder=$(readlink ${lock}) && [ -d "/proc/\${holder#*+}" ] || break
  grep -qs sessionstore-windows-restored ${stages} && [ -z "$(find ${lock} -newer ${stages})" ] && break
  sleep 0.1
done`;
}

const FIREFOX_OFF = `
  app.normandy.enabled app.shield.optoutstudies.enabled app.update.auto
  browser.aboutwelcome.enabled browser.preonboarding.enabled browser.shell.checkDefaultBrowser
  browser.newtabpage.enabled browser.newtab.preload browser.topsites.contile.enabled browser.region.update.enabled
  browser.newtabpage.activity-stream.asrouter.userprefs.cfr.addons
  browser.newtabpage.activity-stream.asrouter.userprefs.cfr.features
  browser.safebrowsing.malware.enabled browser.safebrowsing.phishing.enabled
  browser.safebrowsing.downloads.enabled browser.safebrowsing.blockedURIs.enabled
  browser.search.suggest.enabled browser.search.update browser.urlbar.quicksuggest.enabled
  browser.urlbar.speculativeConnect.enabled browser.urlbar.suggest.topsites
  browser.translations.enable browser.ml.chat.enabled browser.aboutConfig.showWarning browser.warnOnQuit
  browser.warnOnQuitShortcut
  datareporting.policy.dataSubmissionEnabled datareporting.healthreport.uploadEnabled
  datareporting.usage.uploadEnabled dom.push.connection.enabled
  extensions.update.enabled extensions.getAddons.cache.enabled extensions.systemAddon.update.enabled
  general.smoothScroll media.gmp-manager.updateEnabled signon.rememberSignons
  network.captive-portal-service.enabled network.connectivity-service.enabled`;

/** The text of Firefox's user.js. */
export function firefoxPreferences(workFolder: string, downloads: string, loopbackByProxy: boolean): string {
  const preferences = {
    ...Object.fromEntries(
      FIREFOX_OFF.trim()
        .split(/\s+/)
        .map((name) => [name, false]),
    ),
    'accessibility.force_disabled': -1,
    'browser.download.folderList': 2,
    'browser.download.dir': downloads,
    'browser.download.lastDir': workFolder,
    'browser.download.useDownloadDir': true,
    'browser.region.network.url': '',
    'browser.safebrowsing.provider.mozilla.updateURL': '',
    'browser.startup.homepage': 'about:blank',
    'browser.startup.homepage_override.mstone': 'ignore',
    // Restoring a session is what keeps the logins that would end with the browser.
    'browser.startup.page': 3,
    'browser.startup.couldRestoreSession.count': -1,
    'browser.toolbars.bookmarks.visibility': 'never',
    'network.proxy.allow_hijacking_localhost': loopbackByProxy,
    'network.trr.mode': 5,
    'services.settings.server': 'data:,#remote-settings-dummy/v1',
    'termsofuse.bypassNotification': true,
    'toolkit.startup.max_resumed_crashes': -1,
  };
  return Object.entries(preferences)
    .map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`)
    .join('');
}
