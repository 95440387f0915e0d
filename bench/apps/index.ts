/**
 * Web apps that others wrote, installed on first use into ~/.cache/deskhand-bench-apps (or DESKHAND_BENCH_APPS),
 * and served on loopback with a few pages or files. To try one by hand, until Ctrl+C:
 *
 *   scripts/node bench/apps/index.ts dokuwiki|jupyterlab|tiddlywiki [en|pt|ru|it]
 */
import type { App, Language } from './app.ts';
import { startDokuWiki } from './dokuwiki.ts';
import { startJupyterLab } from './jupyterlab.ts';
import { startTiddlyWiki } from './tiddlywiki.ts';

const APPS: Record<string, () => Promise<App>> = {
  dokuwiki: startDokuWiki,
  jupyterlab: startJupyterLab,
  tiddlywiki: startTiddlyWiki,
};

const [name = '', language] = process.argv.slice(2);
const start = APPS[name];
if (!start) {
  console.error(`Name an app: ${Object.keys(APPS).join(', ')}.`);
  process.exit(2);
}
const app = await start();
await app.reset(language as Language | undefined);
console.log(`${app.start}\nIt has: ${Object.keys(await app.state()).join(', ')}`);
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => app.stop().then(() => process.exit()));
