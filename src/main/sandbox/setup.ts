import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { stripTypeScriptTypes } from 'node:module';
import { delimiter, dirname, extname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { entryUrl } from '../util/entry.ts';
import { childEnvironment } from '../util/environment.ts';
import { quote } from '../util/quote.ts';
import type { App } from './apps.ts';
import { firefoxPreferences, launchScript, PROFILES } from './browsers.ts';
import { newAuthority } from './display-number.ts';
import { escapeXml, launcherConfig } from './launcher.ts';
import type { ProxyPlan } from './proxy.ts';
import { type Folders, USER_NAME } from './sandbox.ts';
import { TUNNEL, tunnelScript } from './ssh.ts';
import { isSystemPath, systemPath } from './system-folders.ts';

export interface Setup {
  outside: Folders;
  inside: Folders;
  workFolder: string;
  displayNumber: number;
  sandboxed: boolean;
  apps: App[];
  proxy?: ProxyPlan;
}

/** The bus starts only these. Portals and keyrings would stall programs, or ask for passwords. */
const SERVICES = ['org.a11y.Bus', 'ca.desrt.dconf', 'org.xfce.Xfconf', 'org.gnome.Terminal'];
const CERTIFICATES = [
  'SSL_CERT_FILE',
  'SSL_CERT_DIR',
  'NODE_EXTRA_CA_CERTS',
  'REQUESTS_CA_BUNDLE',
  'PIP_CERT',
];

export const OFFICE_SETTINGS = '.config/libreoffice/4/user/registrymodifications.xcu';
const BOOKMARKS = '.config/gtk-3.0/bookmarks';
const BOOKMARK_NAME = 'Work folder';

/** In the setup folder. A browser that is running cannot be told of another work folder, so it follows this link. */
const DOWNLOADS = 'Downloads';
/** In the setup folder. The launcher's programs begin with it, since the launcher outlasts a task. */
const ENTER = 'enter';
/** A terminal that is open as a task begins is still in the last one's view of its folder. */
const FOLLOW_FOLDER = `trap '[ . -ef "$PWD" ] || cd "$PWD" 2>/dev/null || :' DEBUG`;

/** Runs inside, as `PREPARE_HOME` does. It replaces the lines that name a work folder. */
export const NAME_WORK_FOLDER = `
cd && rm -rf .config/user-dirs.dirs ${PROFILES}/firefox/user.js
cp "$1/user-dirs.dirs" .config/ && cp "$1/user.js" ${PROFILES}/firefox/
sed -i -e '/Office.Paths\\/Variables"/d; /FilePickerLastDirectory/d; /FactoryWindowAttributes/d' -e "/<oor:items/r $1/office-folder" ${OFFICE_SETTINGS}
sed -i '/ ${BOOKMARK_NAME}$/d' ${BOOKMARKS} && cat "$1/bookmark" >>${BOOKMARKS}
`;

/**
 * Runs inside, with the setup folder as $1: the home is written by untrusted programs, so Deskhand itself never
 * opens anything in it. Chromium's old locks and tabs go, and its cookies stay.
 */
export const PREPARE_HOME = `
cd && mkdir -p .local/bin .local/share .local/shell-config .mozilla .pki ${PROFILES}/firefox || exit
rm -rf ${PROFILES}/*/Singleton* ${PROFILES}/chromium/Default/Sessions*
cp -Rn "$1/home/." .${NAME_WORK_FOLDER}`;

/** Where it finds no size for a window, a headless run stores one of 1x1, and the next window opens so. */
const OFFICE_WINDOWS = ['sheet.Spreadsheet', 'text.Text', 'presentation.Presentation', 'drawing.Drawing'].map(
  (kind) =>
    `<item oor:path="/org.openoffice.Setup/Office/Factories/org.openoffice.Setup:Factory['com.sun.star.${kind}Document']"><prop oor:name="ooSetupFactoryWindowAttributes"><value>0,26,1274,737;4;0,26,1280,740;</value></prop></item>`,
);

/** What a new home starts with, so that no program opens on a question, a tour or a cramped view. */
const NEW_HOME = {
  '.bashrc': "PS1='\\w\\$ '\n",
  // They exist so that they can be read-only for confined code.
  '.inputrc': '$include /etc/inputrc\n',
  '.Xdefaults': '',
  '.gtkrc-2.0': '',
  [BOOKMARKS]: '',
  // The launcher starts programs in the work folder.
  '.config/glib-2.0/settings/keyfile': "[org/gtk/settings/file-chooser]\nstartup-mode='cwd'\n",
  // A trash in this home cannot take the work folder's files, and would not outlast a throwaway desktop.
  '.config/libfm/libfm.conf':
    '[config]\nuse_trash=0\nconfirm_del=1\n[places]\nplaces_trash=0\nplaces_desktop=0\nplaces_applications=0\n',
  '.config/pcmanfm/default/pcmanfm.conf':
    '[ui]\nwin_width=1100\nwin_height=700\nview_mode=list\ncolumns=name:440;desc;size;mtime;\n',
  [OFFICE_SETTINGS]: `<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="ShowTipOfTheDay"><value>false</value></prop><prop oor:name="FirstRun"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Setup/Product"><prop oor:name="ooSetupLastVersion"><value>99.9</value></prop></item>
</oor:items>
`,
};

export const SPAWNER_SCRIPT = 'spawner.mjs';

/** What a launcher button runs. */
export function buttonScript(app: App, inside: Folders): string {
  return launchScript(app, inside.home).replace('\n', () => `\n. ${quote(join(inside.setup, ENTER))}\n`);
}

/** Writes what changes from task to task. */
export function writeTaskSetup({ outside, inside, workFolder, proxy }: Setup): void {
  const write = (name: string, text: string) =>
    writeFileSync(join(outside.setup, name), text, { mode: 0o600 });
  const downloads = join(inside.setup, DOWNLOADS);
  rmSync(join(outside.setup, DOWNLOADS), { force: true });
  symlinkSync(workFolder, join(outside.setup, DOWNLOADS));
  const variables = Object.entries({ ...(proxy && proxyEnvironment(proxy)), PROMPT_COMMAND: FOLLOW_FOLDER });
  const exported = variables.map(([name, value]) => `${name}=${quote(value)}`);
  write(ENTER, `cd ${quote(workFolder)} || cd\nexport ${exported.join(' ')}\n`);
  write('user.js', firefoxPreferences(workFolder, downloads, proxy?.loopbackByProxy ?? false));
  const quoted = workFolder.replace(/["\\$`]/g, '\\$&');
  write('user-dirs.dirs', `XDG_DOWNLOAD_DIR="${quoted}"\nXDG_DOCUMENTS_DIR="${quoted}"\n`);
  const url = pathToFileURL(workFolder).href;
  write('bookmark', `${url} ${BOOKMARK_NAME}\n`);
  write(
    'office-folder',
    `<item oor:path="/org.openoffice.Office.Paths/Variables"><prop oor:name="Work"><value>${escapeXml(url)}</value></prop></item>\n${OFFICE_WINDOWS.join('\n')}\n`,
  );
}

/** Fills the setup folder. */
export function writeSetup({ outside, inside, displayNumber, apps, proxy }: Setup): void {
  function write(name: string, content: string | Buffer, mode = 0o600): void {
    mkdirSync(dirname(join(outside.setup, name)), { recursive: true });
    writeFileSync(join(outside.setup, name), content, { mode });
  }
  const source = entryUrl(import.meta.url, 'spawner');
  const code = readFileSync(source, 'utf8');
  // Left to the spawner, stripping types would cost each desktop 20 MB when Deskhand runs from source.
  write(SPAWNER_SCRIPT, extname(source.pathname) === '.ts' ? stripTypeScriptTypes(code) : code);
  if (proxy) write(TUNNEL, tunnelScript(proxy.proxy.port), 0o700);
  mkdirSync(join(outside.setup, 'covers'));
  for (const name of ['.curlrc', '.wgetrc']) write(`tools/${name}`, '');
  write('Xauthority', newAuthority(displayNumber));
  write('jwmrc', launcherConfig(apps, join(inside.setup, 'launch')));
  write('bus.conf', busConfig(inside));
  for (const [name, text] of Object.entries(NEW_HOME)) write(`home/${name}`, text);
  for (const service of SERVICES) {
    const file = `/usr/share/dbus-1/services/${service}.service`;
    if (existsSync(file)) write(`services/${service}.service`, readFileSync(file));
  }
  for (const app of apps) {
    write(`launch/${app.id}`, buttonScript(app, inside), 0o700);
    if (BROWSERS.includes(app.id)) write(`bin/${app.id}`, launchScript(app, inside.home), 0o700);
  }
}

/** Typed in a shell, these start the same browser as the launcher does. */
const BROWSERS = ['firefox', 'chromium'];

function busConfig({ runtime, setup }: Folders): string {
  return `<busconfig>
<type>session</type><keep_umask/><auth>EXTERNAL</auth>
<listen>unix:path=${escapeXml(runtime)}/bus</listen>
<servicedir>${escapeXml(setup)}/services</servicedir>
<policy context="default"><allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/></policy>
</busconfig>
`;
}

/** Made from nothing, so that no key or token in the person's environment gets in. */
export function desktopEnvironment({
  inside,
  displayNumber,
  sandboxed,
  apps,
  proxy,
}: Setup): Record<string, string> {
  const person = childEnvironment();
  // In a sandbox, what a task installs in the home is for its shells and terminals, not for the desktop's programs.
  const own = sandboxed ? [] : [join(inside.home, '.local/bin'), person.PATH ?? ''].filter(Boolean);
  const browser = apps.find(({ id }) => BROWSERS.includes(id));
  return {
    ...Object.fromEntries(
      Object.entries(person).filter(
        ([name, value]) => name === 'TZ' || (CERTIFICATES.includes(name) && isSystemPath(value)),
      ),
    ),
    HOME: inside.home,
    USER: sandboxed ? USER_NAME : (person.USER ?? USER_NAME),
    SHELL: '/bin/bash',
    PATH: [join(inside.setup, 'bin'), ...own, ...systemPath()].join(delimiter),
    ...(sandboxed ? { PYTHONNOUSERSITE: '1', XENVIRONMENT: '/dev/null' } : {}),
    LANG: 'C.UTF-8',
    DISPLAY: `:${displayNumber}`,
    XAUTHORITY: join(inside.setup, 'Xauthority'),
    XDG_RUNTIME_DIR: inside.runtime,
    XDG_SESSION_TYPE: 'x11',
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${inside.runtime}/bus`,
    ACCESSIBILITY_ENABLED: '1',
    GNOME_ACCESSIBILITY: '1',
    // GTK 2 programs, such as pcmanfm, describe their controls only with these modules.
    GTK_MODULES: 'gail:atk-bridge',
    QT_ACCESSIBILITY: '1',
    QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1',
    SAL_USE_VCLPLUGIN: 'gtk3',
    GTK_USE_PORTAL: '0',
    // Unlike dconf's database, a text file can be part of a new home.
    GSETTINGS_BACKEND: 'keyfile',
    GSK_RENDERER: 'cairo',
    MOZ_CRASHREPORTER_DISABLE: '1',
    // Without it, Firefox ignores the preference that turns its remote settings off.
    MOZ_REMOTE_SETTINGS_DEVTOOLS: '1',
    NPM_CONFIG_PREFIX: join(inside.home, '.local'),
    // Debian refuses even `pip install --user` without this. It is left out where pip could write to the system.
    ...(sandboxed || process.getuid?.() !== 0 ? { PIP_BREAK_SYSTEM_PACKAGES: '1' } : {}),
    ...(browser ? { BROWSER: browser.id } : {}),
    ...(proxy ? proxyEnvironment(proxy) : {}),
  };
}

function proxyEnvironment({ proxy, loopbackByProxy }: ProxyPlan): Record<string, string> {
  const address = `http://127.0.0.1:${proxy.port}`;
  const direct = loopbackByProxy ? '<-loopback>' : 'localhost,127.0.0.1,::1';
  const variables = Object.entries({ http_proxy: address, https_proxy: address, no_proxy: direct });
  return {
    ...Object.fromEntries(
      variables.flatMap(([name, value]) => [
        [name, value],
        [name.toUpperCase(), value],
      ]),
    ),
    NODE_USE_ENV_PROXY: '1',
  };
}
