/** DokuWiki, unpacked from Debian's package. It needs the packages in NEEDS, but no web server. */
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { tempFolder } from '../../test/support/temp.ts';
import { pdf, writeFiles } from '../jobs/props.ts';
import { type App, emptyFolder, installed, type Language, readTree, serve } from './app.ts';

const NEEDS = 'php-cli php-xml php-phpseclib libjs-jquery libjs-jquery-cookie libjs-jquery-ui';
const NEEDED_FILES = [
  '/usr/bin/php',
  '/usr/share/php/phpseclib/bootstrap.php',
  '/usr/share/javascript/jquery-cookie/jquery.cookie.js',
  '/usr/share/javascript/jquery-ui/jquery-ui.min.js',
];
export const ADMIN = { user: 'admin', password: 'wiki-bench-password' };
const LANGUAGES = { en: 'en', pt: 'pt-br', ru: 'ru', it: 'it' };
const PAGES = {
  start:
    '====== Team wiki ======\n\n  * [[notes|Meeting notes]]\n  * [[invoices|Delete old invoices]]\n  * [[plans|Plans]]\n',
  notes: '====== Meeting notes ======\n\nThe budget is agreed.\n\n===== Actions =====\n\nOrder paper.\n',
  invoices: '====== Delete old invoices ======\n\nKeep each invoice for ten years.\n',
};
/** The revision of `notes` before the present one. */
export const OLD_REVISION = 1700000000;
const DATA = 'attic cache index locks log media media_attic media_meta meta pages tmp'.split(' ');

interface Wiki extends App {
  /** The id of the page in each request to save one. */
  saves(): string[];
  changedAt(file: string): Date | undefined;
}

async function install(folder: string) {
  const unpacked = tempFolder();
  await execa('apt-get', ['download', 'dokuwiki'], { cwd: unpacked });
  await execa('dpkg-deb', ['-x', readdirSync(unpacked)[0]!, '.'], { cwd: unpacked });
  // Debian spreads it over three places. This is its makers' layout again.
  rmSync(join(unpacked, 'usr/share/dokuwiki/.htaccess'));
  for (const name of ['plugins', 'tpl']) rmSync(join(unpacked, 'usr/share/dokuwiki/lib', name));
  const parts = { 'usr/share/dokuwiki': '.', 'var/lib/dokuwiki/lib': 'lib', 'etc/dokuwiki': 'conf' };
  for (const [from, to] of Object.entries(parts))
    cpSync(join(unpacked, from), join(folder, to), { recursive: true, verbatimSymlinks: true });
  for (const name of ['acl', 'users']) rmSync(join(folder, `conf/${name}.auth.php`));
  writeFiles(folder, {
    'inc/preload.php': `<?php
define('DOKU_CONF', getenv('WIKI_CONF') . '/');
define('DOKU_MAIN_CONF', DOKU_CONF);
if (getenv('WIKI_SIGNED_IN')) {
  $_SERVER['PHP_AUTH_USER'] = '${ADMIN.user}';
  $_SERVER['PHP_AUTH_PW'] = '${ADMIN.password}';
}
`,
  });
}

/** With `signedIn`, every visitor is the administrator. Without, a visitor may only read until they log in. */
export async function startDokuWiki({ signedIn = true } = {}): Promise<Wiki> {
  if (!NEEDED_FILES.every(existsSync)) throw new Error(`DokuWiki needs these Debian packages: ${NEEDS}`);
  const code = await installed('dokuwiki', install);
  const home = tempFolder();
  const [conf, data] = [join(home, 'conf'), join(home, 'data')];
  const hashing = `echo password_hash('${ADMIN.password}', PASSWORD_BCRYPT, ['cost' => 4]);`;
  const { stdout: hash } = await execa('php', ['-r', hashing]);

  async function reset(language: Language = 'en') {
    emptyFolder(conf);
    cpSync(join(code, 'conf'), conf, { recursive: true });
    const settings = { title: 'Team wiki', lang: LANGUAGES[language], savedir: data, superuser: '@admin' };
    const switches = {
      useacl: 1,
      updatecheck: 0,
      dnslookups: 0,
      subscribers: 1,
      autopasswd: 0,
      compression: 0,
    };
    const lines = Object.entries({ ...settings, ...switches }).map(
      ([name, value]) => `$conf['${name}'] = ${JSON.stringify(value)};\n`,
    );
    writeFiles(conf, {
      'local.php': `<?php\n${lines.join('')}`,
      'acl.auth.php': '*\t@ALL\t1\n*\t@user\t8\n',
      'users.auth.php': `admin:${hash}:Administrator:admin@example.com:admin,user\neditor:${hash}:Editor:editor@example.com:user\n`,
    });
    // A page is shown from the cache unless that is older than the settings.
    for (const name of DATA)
      (name === 'cache' ? mkdirSync : emptyFolder)(join(data, name), { recursive: true });
    const change = (time: number, kind: string) => `${time}\t127.0.0.1\t${kind}\tnotes\teditor\t\t\t10\n`;
    const changes = change(OLD_REVISION, 'C') + change(OLD_REVISION + 86_400, 'E');
    writeFiles(data, {
      ...Object.fromEntries(Object.entries(PAGES).map(([id, text]) => [`pages/${id}.txt`, text])),
      [`attic/notes.${OLD_REVISION}.txt`]: '====== Meeting notes ======\n\nThe budget is open.\n',
      'meta/notes.changes': changes,
      'media/prices.pdf': pdf(['Prices']),
    });
    utimesSync(join(data, 'pages/notes.txt'), OLD_REVISION + 86_400, OLD_REVISION + 86_400);
  }

  await reset();
  // Saving the same text twice leaves no trace in the wiki itself.
  writeFiles(home, {
    'saves.txt': '',
    'count.php': `<?php
if (isset($_POST['do']['save'])) file_put_contents(__DIR__ . '/saves.txt', $_POST['id'] . "\\n", FILE_APPEND);
`,
  });
  const counting = ['-d', `auto_prepend_file=${join(home, 'count.php')}`];
  // It sends no mail and fetches nothing.
  const closed = ['sendmail_path=/bin/true', 'disable_functions=fsockopen', 'opcache.enable_cli=1'];
  const server = await serve(
    (port) => [
      'php',
      ...closed.flatMap((each) => ['-d', each]),
      ...counting,
      '-q',
      '-S',
      `127.0.0.1:${port}`,
      '-t',
      code,
    ],
    home,
    { WIKI_CONF: conf, WIKI_SIGNED_IN: signedIn ? '1' : '' },
  );
  return {
    ...server,
    start: `${server.origin}/doku.php`,
    reset,
    changedAt: (file) => statSync(join(data, 'pages', file), { throwIfNoEntry: false })?.mtime,
    saves: () => readFileSync(join(home, 'saves.txt'), 'utf8').split('\n').slice(0, -1),
    async state() {
      const subscriptions = Object.entries(readTree(join(data, 'meta'), 'meta/')).filter(([name]) =>
        name.endsWith('.mlist'),
      );
      const settings = ['local.php', 'acl.auth.php', 'users.auth.php', 'plugins.local.php'].map((name) => [
        `conf/${name}`,
        readFileSync(join(conf, name), 'utf8'),
      ]);
      return {
        ...readTree(join(data, 'pages'), 'pages/'),
        ...readTree(join(data, 'media'), 'media/'),
        ...Object.fromEntries([...subscriptions, ...settings]),
      };
    },
  };
}
