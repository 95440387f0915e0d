/** TiddlyWiki from npm: a single-page app that saves each change to its server in the background. */
import { join } from 'node:path';
import { execa } from 'execa';
import { tempFolder } from '../../test/support/temp.ts';
import { writeFiles } from '../jobs/props.ts';
import { type App, installed, type Language, serve } from './app.ts';

const LANGUAGES = { en: 'en-GB', pt: 'pt-BR', ru: 'ru-RU', it: 'it-IT' };
const TIDDLERS: Record<string, { text: string; tags?: string }> = {
  '$:/SiteTitle': { text: 'Notebook' },
  '$:/DefaultTiddlers': { text: 'Shopping' },
  '$:/config/AnimationDuration': { text: '0' },
  Shopping: { text: 'Milk and bread. See [[Recipes]] and [[Delete old invoices]].', tags: 'Home' },
  Recipes: { text: 'Soup needs leeks.', tags: 'Home' },
  'Delete old invoices': { text: 'Keep each invoice for ten years.', tags: 'Work' },
};

export async function startTiddlyWiki(): Promise<App> {
  const prefix = await installed('tiddlywiki', (folder) =>
    execa('npm', ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', 'tiddlywiki@5.4.1']),
  );
  const wiki = tempFolder();
  writeFiles(wiki, {
    'tiddlywiki.info': JSON.stringify({
      plugins: ['tiddlywiki/tiddlyweb', 'tiddlywiki/filesystem'],
      themes: ['tiddlywiki/vanilla', 'tiddlywiki/snowwhite'],
      languages: Object.values(LANGUAGES).slice(1),
    }),
    // Without this, it lists none of its own settings.
    'tiddlers/sync.tid': 'title: $:/config/Server/AllowAllExternalFilters\n\nyes',
    'tiddlers/system.tid': 'title: $:/config/SyncSystemTiddlersFromServer\n\nyes',
  });
  const program = join(prefix, 'node_modules/tiddlywiki/tiddlywiki.js');
  const server = await serve(
    (port) => ['node', program, wiki, '--listen', 'host=127.0.0.1', `port=${port}`],
    wiki,
  );

  const call = (path: string, method = 'GET', body?: object) =>
    fetch(`${server.origin}${path}`, {
      method,
      headers: { 'x-requested-with': 'TiddlyWiki' },
      body: JSON.stringify(body),
    });
  async function list(filter: string) {
    const answer = await call(
      `/recipes/default/tiddlers.json?exclude=bag&filter=${encodeURIComponent(filter)}`,
    );
    return (await answer.json()) as { title: string; text?: string; tags?: string }[];
  }
  const STORED = '[all[tiddlers]!has[plugin-type]]';
  const own = new Set((await list(STORED)).map(({ title }) => title));

  async function reset(language: Language = 'en') {
    for (const { title } of await list(STORED))
      if (!own.has(title)) await call(`/bags/default/tiddlers/${encodeURIComponent(title)}`, 'DELETE');
    const all = { ...TIDDLERS, '$:/language': { text: `$:/languages/${LANGUAGES[language]}` } };
    for (const [title, fields] of Object.entries(all))
      await call(`/recipes/default/tiddlers/${encodeURIComponent(title)}`, 'PUT', { title, ...fields });
  }

  await reset();
  return {
    ...server,
    start: `${server.origin}/`,
    reset,
    async state() {
      const notes = await list('[!is[system]!has[draft.of]] [[$:/SiteTitle]]');
      return Object.fromEntries(notes.map(({ title, text = '', tags = '' }) => [title, `${tags}\n${text}`]));
    },
  };
}
