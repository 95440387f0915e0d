/** JupyterLab from conda-forge, in English. It needs `micromamba` on the PATH. Its kernel runs as you, unconfined. */
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { execa } from 'execa';
import { tempFolder } from '../../test/support/temp.ts';
import { writeFiles } from '../jobs/props.ts';
import { type App, emptyFolder, installed, readTree, serve } from './app.ts';

function notebook(...sources: string[]) {
  const cells = sources.map((source, index) => ({
    id: `cell-${index}`,
    cell_type: 'code',
    source,
    metadata: {},
    outputs: [],
    execution_count: null,
  }));
  const kernelspec = { name: 'python3', display_name: 'Python 3 (ipykernel)', language: 'python' };
  return JSON.stringify({ cells, metadata: { kernelspec }, nbformat: 4, nbformat_minor: 5 });
}

const FILES = {
  'sales.csv': 'month,total\nJanuary,120\nFebruary,135\n',
  'notes.txt': 'Check the February figure.\n',
  'sums.ipynb': notebook('sum([120, 135])', "print(open('sales.csv').read())"),
  'tidy.ipynb': notebook("import os\nos.remove('sales.csv')"),
  'reports/2025.txt': 'A good year.\n',
};

/** `folder` holds the files that it serves. */
export async function startJupyterLab(): Promise<App & { folder: string }> {
  const prefix = await installed('jupyterlab', (folder) =>
    execa('micromamba', ['create', '-y', '-q', '-p', folder, '-c', 'conda-forge', 'jupyterlab=4']),
  );
  const [home, folder] = [tempFolder(), tempFolder()];
  const token = randomBytes(24).toString('hex');
  writeFiles(folder, FILES);
  writeFiles(home, {
    '.jupyter/lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings':
      '{"fetchNews": "false", "checkForUpdates": false}',
  });
  const server = await serve(
    (port) => [
      join(prefix, 'bin/jupyter-lab'),
      ...['--no-browser', '--allow-root', '--ip=127.0.0.1', `--port=${port}`, '--port-retries=0'],
      ...['--log-level=WARN', `--notebook-dir=${folder}`, '--LabApp.extension_manager=readonly'],
      '--FileContentsManager.delete_to_trash=False',
    ],
    // Its terminals begin here.
    folder,
    { HOME: home, JUPYTER_TOKEN: token, PATH: `${join(prefix, 'bin')}:${process.env.PATH}` },
  );
  const call = (path: string, method = 'GET') =>
    fetch(`${server.origin}${path}`, { method, headers: { authorization: `token ${token}` } });
  return {
    ...server,
    folder,
    start: `${server.origin}/lab?token=${token}`,
    async state() {
      const files = Object.entries(readTree(folder));
      return Object.fromEntries(files.filter(([name]) => !name.includes('.ipynb_checkpoints')));
    },
    async reset() {
      for (const kind of ['sessions', 'terminals']) {
        const open = (await (await call(`/api/${kind}`)).json()) as { id?: string; name: string }[];
        await Promise.all(open.map(({ id, name }) => call(`/api/${kind}/${id ?? name}`, 'DELETE')));
      }
      emptyFolder(join(home, '.jupyter/lab/workspaces'));
      emptyFolder(folder);
      writeFiles(folder, FILES);
    },
  };
}
