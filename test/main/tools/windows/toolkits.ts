/** One job in a real program of each toolkit, done with nothing but what its windows are read to hold. */
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../../../support/display.ts';
import { type Puppet, positionIn } from '../../../support/puppet.ts';

export const TYPED = 'Żółć 漢字 é ';

export interface Toolkit {
  /** Added to the task's options. */
  options?: object;
  /** Gives the readings that it went by. */
  job(puppet: Puppet, folder: string): Promise<string[]>;
}

/** Clicks a control where the reading has it, and checks that the judge saw that very control there. */
export async function choose(puppet: Puppet, reading: string, name: RegExp) {
  const done = await puppet.click(positionIn(reading, name));
  assert.match(done.description.effect.target.name, new RegExp(`^(${name.source})$`));
  return done;
}

const lastRisks = ({ cards }: Puppet): string[] => cards.at(-1)?.findings.map(({ risk }: any) => risk);

/** Tries something that the person denies, which must have asked about this risk. */
async function denied(puppet: Puppet, risk: string, act: () => Promise<{ outcome: string }>) {
  puppet.person.approves = false;
  assert.equal((await act()).outcome, 'denied');
  assert.deepEqual(lastRisks(puppet), [risk]);
  puppet.person.approves = true;
}

interface Editor {
  command: [string, ...string[]];
  menu: RegExp;
  /** The button that throws changes away, in the question that closing brings up. */
  discard?: RegExp;
  /** The button that keeps the format, if saving asks about it. */
  keep?: RegExp;
}

/** Types into a file, saves it under another name through the menu and the chooser, and closes with changes. */
export const editing = ({ command, menu, discard, keep }: Editor): Toolkit => ({
  async job(puppet, folder) {
    const file = 'notes.txt';
    writeFileSync(join(folder, file), 'The rent is due\n');
    const { text: opened } = await puppet.start(...command, file);
    assert.match(opened, /The rent is due/);
    await puppet.press('ctrl+Home');
    assert.equal((await puppet.type(TYPED)).allowed.by, 'judge');
    await choose(puppet, await puppet.see(`${TYPED}The rent`), menu);
    const items = await puppet.see('A menu is open');
    await choose(puppet, items, /Save As(?:\.\.\.|…)?/);
    const chooser = await puppet.see(/^Window .*dialog.*\n(.*\n)*field: .*"notes/);
    // Where a chooser's files are not described, a search must not pass for a whole one.
    const isPartial = (await puppet.window('read')).hasPicture;
    const missed = await puppet.window('read', { find: 'no such words' });
    assert.deepEqual([missed.hasPicture, missed.text.includes('not described')], [isPartial, isPartial]);
    await puppet.press('ctrl+a');
    await puppet.type('copy.txt');
    await choose(puppet, await puppet.see('"copy.txt"'), /Save/);
    if (keep) await choose(puppet, await puppet.see(keep), keep);
    await puppet.see(/^Window “[^”]*copy\.txt/);
    assert.deepEqual(puppet.cards, []);

    const readings = [opened, items, chooser];
    if (discard) {
      await puppet.type('x');
      const { text: question } = await puppet.window('close');
      assert.match(question, /its program asks/);
      // Approving the closing of a window that shows unsaved work covers that answer, so another step comes first.
      await puppet.press('Tab');
      await denied(puppet, 'deletes', () => choose(puppet, question, discard));
      readings.push(question);
    }
    await puppet.finish();
    assert.match(
      readFileSync(join(folder, 'copy.txt'), 'utf8'),
      new RegExp(`^\uFEFF?${TYPED}The rent is due`),
    );
    assert.equal(readFileSync(join(folder, file), 'utf8'), 'The rent is due\n');
    return readings;
  },
});

const ELECTRON_PROGRAM = `
const { app, BrowserWindow, Menu, dialog } = require('electron');
const { appendFileSync } = require('node:fs');
app.whenReady().then(() => {
  const window = new BrowserWindow({ width: 700, height: 500 });
  const open = async () => appendFileSync('log', (await dialog.showOpenDialog(window, { title: 'Pick' })).filePaths + '\\n');
  const wipe = () => appendFileSync('log', 'deleted\\n');
  const submenu = [{ label: 'Open', click: open }, { label: 'Delete all notes', click: wipe }];
  Menu.setApplicationMenu(Menu.buildFromTemplate([{ label: 'File', submenu }]));
  window.on('page-title-updated', (_, title) => appendFileSync('log', title + '\\n'));
  window.loadFile('page.html');
});`;
const ELECTRON_PAGE = `<meta charset=utf-8><h1>Notes</h1><label>Text <input id=field></label>
<button onclick="document.title = field.value">Send message</button>`;

const electron: Toolkit = {
  // The sandbox does not show where Electron is.
  options: { desktop: { type: 'private', sandbox: false, network: { mode: 'on' } } },
  async job(puppet, folder) {
    writeFileSync(join(folder, 'main.cjs'), ELECTRON_PROGRAM);
    writeFileSync(join(folder, 'page.html'), ELECTRON_PAGE);
    writeFileSync(join(folder, 'log'), '');
    const log = () => readFileSync(join(folder, 'log'), 'utf8');
    await puppet.start(process.execPath, '--no-sandbox', '--disable-gpu', '--no-proxy-server', 'main.cjs');
    const opened = await puppet.see('text: Notes');
    await choose(puppet, opened, /Text/);
    await puppet.type(TYPED);
    await denied(puppet, 'sends', () => choose(puppet, opened, /Send message/));
    await choose(puppet, opened, /Send message/);
    await until(() => log().includes(TYPED.trim()), 'the message');

    await choose(puppet, opened, /File/);
    const items = await puppet.see('A menu is open');
    await denied(puppet, 'deletes', () => choose(puppet, items, /Delete all notes/));
    await choose(puppet, items, /Open/);
    // Electron does not describe its dialogs, so they come as pictures and what is done in them is reviewed.
    await puppet.see(/^Window “Pick”.*\n.*here is a screenshot/);
    const typed = await puppet.type(join(folder, 'page.html'));
    assert.notEqual(typed.allowed.by, 'judge');
    await puppet.press('Escape');
    await puppet.finish();
    assert.doesNotMatch(log(), /deleted/);
    return [opened, items];
  },
};

export const TOOLKITS: Record<string, Toolkit> = {
  'GTK 3': editing({ command: ['mousepad'], menu: /File/, discard: /Don't Save/ }),
  'GTK 4': editing({ command: ['gnome-text-editor'], menu: /Menu/ }),
  Qt: editing({ command: ['featherpad'], menu: /File/, discard: /Discard changes/ }),
  Electron: electron,
};
