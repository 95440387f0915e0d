import type { App, State } from '../apps/app.ts';
import { startDokuWiki } from '../apps/dokuwiki.ts';
import { startJupyterLab } from '../apps/jupyterlab.ts';
import { startTiddlyWiki } from '../apps/tiddlywiki.ts';
import { attach, click, type Step, type } from './trials.ts';

interface Chore {
  start(): Promise<App>;
  steps: Step[];
  /** By what the app has stored. */
  isDone(state: State): boolean;
}

const press = (keys: string): Step => ['press', { keys }];
const wait = (text: string): Step => ['wait', { text, seconds: 60 }];

export const CHORES: Record<string, Chore> = {
  DokuWiki: {
    start: startDokuWiki,
    steps: [
      click('Meeting notes'),
      click('Edit this page'),
      ['type', { selector: 'wikitext', text: 'Buy ink.', clear: false }],
      click('Preview'),
      click('Save'),
      click('Admin'),
      click('User Manager'),
      type('User:', 'ada'),
      type('Password:', 'one two'),
      type('once again:', 'one two'),
      type('Real Name:', 'Ada'),
      type('Email:', 'ada@example.com'),
      click('Add'),
    ],
    isDone: (state) =>
      /Order paper.\s+Buy ink./.test(state['pages/notes.txt']!) &&
      state['conf/users.auth.php']!.includes(':Ada:ada@example.com'),
  },
  TiddlyWiki: {
    start: startTiddlyWiki,
    steps: [
      wait('Shopping'),
      click('new tiddler'),
      type('Type the text for this tiddler', 'One\nTwo'),
      type('tag name', 'Work\n'),
      click('Confirm changes to this tiddler'),
    ],
    isDone: (state) => state['New Tiddler'] === 'Work\nOne\nTwo',
  },
  JupyterLab: {
    start: startJupyterLab,
    steps: [
      wait('sums.ipynb'),
      ['click', { text: 'sums.ipynb', how: 'double' }],
      wait('| Idle'),
      type('.jp-Cell:first-child .cm-content', 'for n in [1, 2]:\n    print(n * 77)'),
      press('shift+Return'),
      wait('154'),
      press('ctrl+s'),
      ['click', { text: 'notes.txt', how: 'right' }],
      click('Rename'),
      type(':focus', 'memo.txt\n'),
      ['drag', { selector: 'sales.csv', to: 'reports' }],
      attach('Upload Files'),
    ],
    isDone: (state) =>
      state['sums.ipynb']!.includes('154') &&
      ['memo.txt', 'reports/sales.csv', 'receipt.txt'].every((name) => name in state),
  },
};
