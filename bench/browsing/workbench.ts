/** The browser tools on a private desktop that reaches only the libraries' pages and the apps. */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { extname, join } from 'node:path';
import { build } from 'vite';
import { createDesktops } from '../../src/main/desktop/desktops.ts';
import { browserTool } from '../../src/main/tools/browser/index.ts';
import { only } from '../../test/main/sandbox/support.ts';
import { startSite } from '../../test/support/site.ts';
import { tempFolder } from '../../test/support/temp.ts';
import { openTool } from '../../test/support/tools.ts';
import { TRIALS } from './trials.ts';

const TYPES: Record<string, string> = { '.js': 'text/javascript', '.css': 'text/css' };

async function bundled(folder: string, name: string, source: string) {
  const entry = join(folder, `${name}.js`);
  writeFileSync(entry, source);
  await build({
    ...{
      root: folder,
      configFile: false,
      logLevel: 'error',
      define: { 'process.env.NODE_ENV': '"production"' },
    },
    build: {
      lib: { entry, formats: ['es'], fileName: () => 'all.js' },
      outDir: `node_modules/.built/${name}`,
      minify: false,
    },
  });
}

/** Serves each trial at its name, from the packages in a folder. */
export async function serveTrials(folder: string) {
  for (const [name, { module }] of Object.entries(TRIALS)) if (module) await bundled(folder, name, module);
  const serveFile = (path: string) => (_: unknown, response: ServerResponse) =>
    void response
      .writeHead(200, { 'content-type': `${TYPES[extname(path)] ?? 'text/plain'}; charset=utf-8` })
      .end(readFileSync(path));
  const find = (_: object, path: string) => {
    const [file, trial] = [join(folder, 'node_modules', path), TRIALS[path.slice(1)]];
    if (trial)
      return trial.page + (trial.module ? `<script type="module" src="/.built${path}/all.js"></script>` : '');
    return extname(path) && existsSync(file) ? serveFile(file) : '';
  };
  return startSite(new Proxy({}, { get: find }));
}

export async function openWorkbench(servers: { port: number }[]) {
  const [dataFolder, workFolder] = [tempFolder(), tempFolder()];
  writeFileSync(join(workFolder, 'receipt.txt'), 'paid');
  const desktops = createDesktops(dataFolder);
  const options = {
    desktop: only(...servers.map(({ port }) => `127.0.0.1:${port}`)),
    capture: 'auto',
  } as const;
  const wanted = { session: 'bench', options, workFolder, toolPlaces: {} };
  const desktop = await desktops.acquire(wanted, new AbortController().signal);
  const tools = await openTool(browserTool, { desktop, dataFolder, session: 'bench' });
  return {
    call: (name: string, input: object) => tools.call(`browser_${name}`, input),
    close: () => tools.close().then(desktop.release).then(desktops.close),
  };
}
