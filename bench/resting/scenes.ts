/** Everyday input in programs that others wrote. Each scene can be played again and again. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { request as forward } from 'node:http';
import { join } from 'node:path';
import { launchChromium, launchFirefox } from '../../test/support/browsers.ts';
import type { TestDisplay } from '../../test/support/display.ts';
import { startSite } from '../../test/support/site.ts';
import type { App } from '../apps/app.ts';
import { startDokuWiki } from '../apps/dokuwiki.ts';
import { startTiddlyWiki } from '../apps/tiddlywiki.ts';

export type Move = { key: string } | { type: string } | { click: [role: string, name: RegExp] };

export interface Scene {
  /** Its window's class, and part of its title. */
  program: string;
  title: string;
  open(display: TestDisplay): Promise<() => Promise<unknown>>;
  moves: Move[];
}

const keys = (line: string): Move[] => line.split(' ').map((key) => ({ key }));
const link = (name: RegExp): Move => ({ click: ['link', name] });
const button = (name: RegExp): Move => ({ click: ['push button', name] });

/** The browser reaches only the site, which passes everything on to the app. */
const browsing =
  (start: () => Promise<App>, launch: typeof launchChromium, flags: string[]): Scene['open'] =>
  async (display) => {
    const app = await start();
    const pass: Parameters<typeof startSite>[0][string] = ({ url, method, headers }, response, body) => {
      const { pathname, search } = new URL(url!, app.origin);
      forward(app.origin + pathname + search, { method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
      )
        .on('error', () => response.destroy())
        .end(body);
    };
    const site = await startSite(new Proxy({}, { get: () => pass }));
    const browser = launch(display, site, app.start.slice(app.origin.length), flags);
    return () => browser.stop().then(() => Promise.all([site.stop(), app.stop()]));
  };

const CHROMIUM = ['--start-maximized', '--force-renderer-accessibility'];
const WIKI: Move[] = [
  link(/^Meeting notes$/),
  link(/^Recent Changes$/),
  link(/^Sitemap$/),
  ...keys('alt+Left'),
  link(/^Media Manager$/),
  link(/^Search$/),
  link(/^Media Files$/),
  link(/Team wiki/),
  ...keys('ctrl+f Escape'),
];

export const SCENES: Record<string, Scene> = {
  Mousepad: {
    program: 'Mousepad',
    title: 'Mousepad',
    open: async (display) =>
      display.launch('mousepad', ['--disable-server'], { GSETTINGS_BACKEND: 'memory' }).stop,
    moves: [
      { type: 'One line\nand another' },
      { click: ['menu', /^Edit$/] },
      ...keys('Down Escape ctrl+a BackSpace ctrl+f Escape ctrl+o Escape ctrl+n ctrl+w'),
    ],
  },
  PCManFM: {
    program: 'Pcmanfm',
    title: 'papers',
    async open(display) {
      const folder = join(display.home, 'papers');
      mkdirSync(join(folder, 'many'), { recursive: true });
      for (let count = 0; count < 200; count++) writeFileSync(join(folder, 'many', `${count}.txt`), 'Text');
      return display.launch('pcmanfm', [folder]).stop;
    },
    moves: keys('Home Return ctrl+4 End ctrl+1 alt+Left ctrl+t ctrl+w'),
  },
  'LibreOffice Calc': {
    program: 'libreoffice-calc',
    title: 'LibreOffice Calc',
    open: async (display) => display.launch('soffice', ['--calc', '--norestore', '--nologo']).stop,
    moves: [
      { type: '12\n30\n=SUM(A1:A2)\n' },
      ...keys('ctrl+Home shift+Down ctrl+b ctrl+1 Escape Next Prior ctrl+h Escape ctrl+a Delete ctrl+Home'),
    ],
  },
  'DokuWiki in Chromium': {
    program: 'Chromium',
    title: 'Team wiki',
    open: browsing(startDokuWiki, launchChromium, CHROMIUM),
    moves: WIKI,
  },
  'DokuWiki in Firefox': {
    program: 'firefox-esr',
    title: 'Team wiki',
    open: browsing(startDokuWiki, launchFirefox, ['--width', '1270', '--height', '770']),
    moves: WIKI,
  },
  'TiddlyWiki in Chromium': {
    program: 'Chromium',
    title: 'Notebook',
    open: browsing(startTiddlyWiki, launchChromium, CHROMIUM),
    moves: [
      ...[/^Recent$/, /^Tools$/, /^More$/, /^Open$/].map((name): Move => ({ click: ['page tab', name] })),
      button(/^control panel$/i),
      button(/^close all/i),
    ],
  },
};
