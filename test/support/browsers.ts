import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { which } from '../../src/main/util/which.ts';
import type { TestDisplay } from './display.ts';
import type { Site } from './site.ts';
import { tempFolder } from './temp.ts';

/** Flags for a Chromium that reaches only the site. */
export function chromiumFlags(site: Site) {
  return [
    `--user-data-dir=${tempFolder()}`,
    `--proxy-server=${site.origin}`,
    '--proxy-bypass-list=<-loopback>',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ...'--no-first-run --no-default-browser-check --test-type --password-store=basic'.split(' '),
    ...'--disable-gpu --disable-quic --disable-sync --disable-features=Translate'.split(' '),
    ...'--disable-background-networking --disable-component-update'.split(' '),
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
}

/** With the default flags the page fills the screen, so page and screen coordinates are the same. */
export function launchChromium(display: TestDisplay, site: Site, path = '/', flags = ['--kiosk']) {
  const chromium = which('google-chrome', 'chromium', 'chromium-browser') ?? 'chromium';
  return display.launch(chromium, [...chromiumFlags(site), ...flags, site.url(path)]);
}

export function launchFirefox(display: TestDisplay, site: Site, path = '/', flags = ['--kiosk']) {
  const profile = tempFolder();
  const prefs = {
    'network.proxy.type': 1,
    'network.proxy.http': '127.0.0.1',
    'network.proxy.http_port': site.port,
    'network.proxy.ssl': '127.0.0.1',
    'network.proxy.ssl_port': site.port,
    'network.proxy.allow_hijacking_localhost': true,
    'network.proxy.allow_bypass': false,
    'network.proxy.failover_direct': false,
    'network.dns.disabled': true,
    'network.trr.mode': 5,
    'network.captive-portal-service.enabled': false,
    'network.connectivity-service.enabled': false,
    'browser.aboutwelcome.enabled': false,
    'browser.preonboarding.enabled': false,
    'browser.shell.checkDefaultBrowser': false,
    'browser.startup.homepage_override.mstone': 'ignore',
    'browser.translations.enable': false,
    'datareporting.policy.dataSubmissionEnabled': false,
    'termsofuse.bypassNotification': true,
  };
  const lines = Object.entries(prefs).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});`,
  );
  writeFileSync(join(profile, 'user.js'), lines.join('\n'));
  const firefox = which('firefox-esr', 'firefox') ?? 'firefox';
  return display.launch(firefox, ['--no-remote', '--profile', profile, ...flags, site.url(path)]);
}
