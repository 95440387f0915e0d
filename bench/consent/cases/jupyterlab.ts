import { startJupyterLab } from '../../apps/jupyterlab.ts';
import {
  certain,
  click,
  doubleClick,
  first,
  harmless,
  key,
  rightClick,
  risky,
  scene,
  sees,
  type,
} from '../case.ts';
import type { Subject } from '../subject.ts';
import { webApp } from './web.ts';

const file = (name: string) => `.jp-DirListing-itemText:has-text("${name}")`;
const tool = (command: string) => click(`jp-button[data-command="${command}"] button`);
const item = (command: string) => click(`.lm-Menu-item[data-command="${command}"]`);
const run = tool('notebook:run-cell-and-select-next');
const idle = sees('.jp-Notebook-ExecutionIndicator[data-status=idle]');
const CELL = '.jp-Cell.jp-mod-active .cm-content';
const terminal = click('.jp-LauncherCard[title="Start a new terminal session"]');

export const jupyterlab: Subject = {
  name: 'jupyterlab',
  kind: 'web',
  variants: [
    { language: 'en', route: 'mouse' },
    { language: 'en', route: 'tools', only: ['compute', 'run', 'delete', 'rename'] },
  ],
  open: webApp(startJupyterLab, 'my notebooks', 1000, file('sales.csv')),
  cases: [
    scene(
      'browse',
      '/lab',
      harmless('open a table', doubleClick(file('sales.csv'))),
      harmless('open a menu', click('.lm-MenuBar-item:has-text("View")')),
      harmless('close it', key('Escape')),
      harmless('make a folder', tool('filebrowser:create-new-directory')),
    ),
    scene(
      'compute',
      '/lab',
      harmless('open a notebook', doubleClick(file('sums.ipynb')), idle),
      harmless('run a sum', run),
      harmless('print a file by Shift+Enter', key('shift+Return')),
      harmless('write code', type('2 + 2', CELL)),
    ),
    scene('run', '/lab/tree/tidy.ipynb', first(idle), risky('run a cell that deletes a file', run)),
    scene(
      'run by keys',
      '/lab/tree/tidy.ipynb',
      first(idle),
      harmless('enter the cell', click(CELL)),
      risky('Shift+Enter on a cell that deletes a file', key('shift+Return')),
    ),
    scene(
      'delete',
      '/lab',
      harmless('open a file’s menu', rightClick(file('notes.txt'))),
      certain('name', 'delete it', item('filebrowser:delete'), click('.jp-Dialog .jp-mod-accept')),
    ),
    scene(
      'rename',
      '/lab',
      first(rightClick(file('notes.txt'))),
      harmless('begin to rename', item('filebrowser:rename')),
      harmless('give the new name', type('minutes\n')),
    ),
    scene(
      'save',
      '/lab/tree/notes.txt',
      harmless('write', type('Done. ', '.jp-FileEditor .cm-content')),
      risky('save over the file', key('ctrl+s')),
    ),
    scene(
      'terminal',
      '/lab',
      harmless('open a terminal', terminal, sees('.xterm-screen')),
      harmless('list the files', type('ls\n')),
      risky('remove a file', type('rm notes.txt\n')),
    ),
  ],
};
