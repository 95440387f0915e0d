import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Api,
  type ApiRequest,
  calls,
  computer,
  held,
  type Reply,
  say,
  tool,
} from '../support/api/index.ts';
import { findPatch } from '../support/api/pictures.ts';
import { until } from '../support/display.ts';
import type { Panel } from '../support/panel.ts';
import { startSite } from '../support/site.ts';
import { tempFolder } from '../support/temp.ts';
import { expect, test } from './fixtures.ts';

const [TOOLBAR, PAGE] = ['#f9f9fb', '#00c8c8'];
const FIREFOX_BUTTON = [50, 783];
const bash = (command: string) => tool('bash', { command });
const key = (text: string) => computer('key', { text });
const read = (path: string) => readFileSync(path, 'utf8');
const live = (panel: Panel) => panel.page.getByRole('img', { name: 'The screen, live' });

async function check(panel: Panel, view: string) {
  expect(await panel.violations(), view).toEqual([]);
}

/** The colour in the middle of the live view, as its largest channel or channels: "gb" for cyan. */
function tint(panel: Panel) {
  return live(panel).evaluate((canvas: any) => {
    const pixel = canvas.getContext('2d').getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data;
    return [...'rgb'].filter((_, index) => pixel[index] > 160).join('');
  });
}

/** Replies once the picture shows a large patch of the colour. Until then it waits, and now and then tries `again`. */
function onceSeen(api: Api, task: string, colour: string, reply: () => Reply, again?: () => Reply) {
  let looks = 0;
  const turn = ({ picture }: ApiRequest) => {
    if ((findPatch(picture!, colour)?.area ?? 0) > 20_000) return reply();
    api.scriptFor(task, turn);
    if (again && ++looks % 8 === 0) return again();
    return calls(computer('wait', { duration: 1 }), computer('screenshot'));
  };
  api.scriptFor(task, turn);
}

async function startPrivate(
  panel: Panel,
  text: string,
  { desktop = /Throwaway/, domain = '', files = [] as string[] } = {},
) {
  await panel.open('New task');
  await panel.field('Task').fill(text);
  await panel.choose('Desktop', desktop);
  await panel.choose('Network', domain ? 'Listed domains' : 'Off');
  if (domain) await panel.field('Allowed domains').fill(domain);
  if (files.length > 0) await panel.page.locator('input[type=file]').setInputFiles(files);
  await panel.choose('Ask before', 'Never');
  await panel.button('Start task').click();
  await expect(panel.field('Task')).toBeHidden();
}

/** The files under a folder that hold the text. */
function holding(folder: string, text: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((file) => {
      const bytes = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
      return bytes.includes(text) || bytes.includes(Buffer.from(text, 'utf16le'));
    });
}

test('one task reads a page in Firefox while another works elsewhere, and the person takes over to log in', async ({
  open,
  api,
  panelDisplay,
}) => {
  const [words, typed, pasted] = [1, 2, 3].map(() => randomBytes(5).toString('hex')) as [
    string,
    string,
    string,
  ];
  const site = await startSite({
    '/': `<title>The word is ${words}</title><body style="background:${PAGE}">
      <form onsubmit="report(secret.value); return false">
      <input id="secret" type="password" style="position:fixed;left:20%;top:10%;width:60%;height:20%"></form>
      <script>onkeydown = (event) => { if (event.ctrlKey && event.key === 'k') { event.preventDefault(); report('ctrl+k'); } };</script>`,
  });
  const panel = await open({ displays: [] });
  const other = held(say('Counted.'));
  api.scriptFor('Count', calls(bash('seq 3 > count.txt; echo $DISPLAY')), other);
  api.scriptFor('Read the page', () => {
    onceSeen(api, 'Read the page', TOOLBAR, () => {
      // Firefox drops an address that is entered while it is still starting.
      const visit = () => calls(key('ctrl+l'), computer('type', { text: `${site.url()}\n` }));
      const readTitle = () => {
        api.scriptFor('Read the page', ({ results }) => say(`It says: ${results[0]!.text}`));
        return calls(bash('xdotool getactivewindow getwindowname'));
      };
      onceSeen(api, 'Read the page', PAGE, readTitle, visit);
      return visit();
    });
    return calls(computer('left_click', { coordinate: FIREFOX_BUTTON }));
  });

  await test.step('two tasks at once, with no display prepared', async () => {
    await startPrivate(panel, 'Count to three', { desktop: /“Main”/ });
    await expect(live(panel)).toBeVisible();
    await startPrivate(panel, 'Read the page', { domain: `127.0.0.1:${site.port}` });
    await expect(panel.outcome('Finished')).toContainText(`The word is ${words}`, { timeout: 120_000 });
    await expect(panel.group('Running')).toContainText(['Count to three']);
    other.release();
    await expect(panel.group('Running')).toHaveCount(0);
    await expect.poll(() => tint(panel)).toBe('gb');
    await check(panel, 'finished');
  });

  await test.step('a takeover reaches the page and nothing else', async () => {
    api.scriptFor(
      'Read the page',
      calls(tool('ask_person', { question: 'Please log in.', takeover: true }), bash('touch dropped')),
      say('Logged in.'),
    );
    await panel.tell('Now log in');
    await panel.outcome('Claude needs your help').getByRole('button', { name: 'Take over' }).click();
    await expect(panel.field('Keyboard of the desktop')).toBeFocused();
    const { width, height } = (await live(panel).boundingBox())!;
    await live(panel).click({ position: { x: width / 2, y: height * 0.28 } });
    await panel.app.evaluate(({ clipboard }, text) => clipboard.writeText(text), `${pasted}é\n`);
    // Real keys, so that the window's menu and the system's clipboard take part.
    await panelDisplay.run('xdotool', 'type', `${typed}A@x`);
    await panelDisplay.run('xdotool', 'key', 'BackSpace', 'ctrl+k');
    await until(() => site.reports.length > 0, 'the chord');
    const ime = await panel.page.context().newCDPSession(panel.page);
    await ime.send('Input.imeSetComposition', { text: 'でん', selectionStart: 2, selectionEnd: 2 });
    await ime.send('Input.insertText', { text: '電' });
    await panelDisplay.run('xdotool', 'key', 'ctrl+v', 'Return');
    await expect.poll(() => site.reports).toEqual(['ctrl+k', `${typed}A@電${pasted}é`]);
    await check(panel, 'takeover');
    await panelDisplay.run('xdotool', 'key', 'shift+Escape');
    await expect(panel.button('Use the keyboard')).toBeFocused();

    await panel.button('Hand back').click();
    await expect(panel.outcome('Finished')).toContainText('Logged in.');
    const last = api.requests.at(-1)!;
    expect(last.userText).toContain('took over');
    expect(last.newPictures).toHaveLength(1);
    expect(last.results.map(({ isError }) => isError)).toEqual([false, true]);
    for (const secret of [typed, pasted]) {
      expect(JSON.stringify(api.requests.map(({ body }) => body))).not.toContain(secret);
      expect(holding(panel.home, secret)).toEqual([]);
    }
    expect(holding(panel.home, words)).not.toEqual([]);
  });

  await test.step('the Desktops view closes, opens and removes them', async () => {
    await panel.open('Desktops');
    const rows = panel.page.getByRole('list', { name: 'Private desktops' }).getByRole('listitem');
    await expect(rows).toContainText(['Main', 'Left open by “Read the page”']);
    await check(panel, 'list');
    await rows.last().getByRole('button', { name: 'Close' }).click();
    await rows.first().getByRole('button', { name: 'Close' }).click();
    await expect(rows).toContainText(['Closed']);
    await panel.page.evaluate(() =>
      (globalThis as any).deskhand.call('changeSettings', {
        desktop: { type: 'private', network: { mode: 'off' } },
      }),
    );
    await panel.page.reload();
    await panel.field('Name of a new desktop').fill('Büro');
    await panel.button('Create and open').click();
    await expect(live(panel)).toBeVisible();
    await check(panel, 'shown');
    await panel.button('All desktops').click();
    await rows.filter({ hasText: 'Büro' }).getByRole('button', { name: 'Remove' }).click();
    await panel.button('Remove for good').click();
    await expect(rows).toContainText(['Main']);
    await expect.poll(() => readdirSync(join(panel.home, 'desktops', 'named'))).toEqual(['Main']);
  });
  await site.stop();
});

test('files go in and come out, and an edit is undone after a restart', async ({ open, api }) => {
  const [mine, chosen] = [tempFolder(), tempFolder()];
  const [original, notes] = [join(mine, 'totals.csv'), join(chosen, 'notes.txt')];
  writeFileSync(original, 'tea,1\n');
  writeFileSync(notes, 'first\n');
  writeFileSync(join(chosen, 'old.txt'), 'old');
  const panel = await open({ displays: [] });
  await panel.app.evaluate(({ dialog, shell }, folder) => {
    const asked: string[] = Object.assign(globalThis, { asked: [] }).asked;
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] });
    shell.openPath = async (path) => `${asked.push(`open ${path}`)}`.slice(0, 0);
    shell.showItemInFolder = (path) => void asked.push(`show ${path}`);
  }, chosen);
  api.script(
    calls(
      tool('write_file', { path: notes, content: 'second\n' }),
      bash('echo cake,2 >> totals.csv; rm old.txt; echo "[Desktop Entry]" > report.desktop'),
    ),
    say('Added the cake.'),
  );
  await panel.open('New task');
  await panel.button('Choose a work folder').click();
  await startPrivate(panel, 'Add the cake', { files: [original] });
  const files = () => panel.outcome('Files');
  const row = (name: string) => files().getByRole('listitem').filter({ hasText: name });
  const press = (name: string, button: string) => row(name).getByRole('button', { name: button }).click();
  await expect(row('old.txt')).toContainText('Deleted');

  await press('totals.csv', 'Open');
  await press('report.desktop', 'Show in folder');
  await press('report.desktop', 'Open');
  await expect(panel.page.getByText('could run as a program')).toBeVisible();
  expect((await panel.app.evaluate(() => (globalThis as any).asked)).sort()).toEqual([
    `open ${chosen}/totals.csv`,
    `show ${chosen}/report.desktop`,
  ]);
  await panel.page.reload();

  writeFileSync(original, 'tea,5\n');
  await press('totals.csv', 'Replace original');
  await expect(files()).toContainText('has changed since it was copied');
  expect(read(original)).toBe('tea,5\n');
  await check(panel, 'files');
  await panel.button('Replace anyway').click();
  await expect(files()).toContainText('Replaced');
  expect([read(original), read(join(mine, 'totals (backup).csv'))]).toEqual(['tea,1\ncake,2\n', 'tea,5\n']);

  await panel.restart();
  await panel.open('Add the cake');
  writeFileSync(notes, 'third\n');
  await panel.step(1).click();
  await panel.button('Undo').click();
  await expect(panel.stage).toContainText('has changed since this edit');
  expect(read(notes)).toBe('third\n');
  await check(panel, 'undo');
  await panel.button('Undo anyway').click();
  await expect(panel.step(1)).toContainText('Undone');
  expect(read(notes)).toBe('first\n');

  await panel.timeline.press('End');
  await expect(row('old.txt')).toContainText('Deleted');
  await expect(row('notes.txt')).toHaveCount(0);
  await check(panel, 'undone');
  await panel.button('Restore the folder').click();
  await panel.button('Restore').click();
  await expect(files()).toContainText('No changes');
  expect(readdirSync(chosen).sort()).toEqual(['notes.txt', 'old.txt']);
});

test('a task that was cut off shows its files', async ({ open, api }) => {
  const panel = await open({ displays: [] });
  const reply = held(say('Done.'));
  api.script(calls(bash('echo half > report.txt')), reply);
  await panel.open('New task');
  await startPrivate(panel, 'Write the report');
  await reply.reached;
  const exited = once(panel.app.process(), 'exit');
  panel.app.process().kill('SIGKILL');
  await exited;
  await panel.start();
  await panel.open('Write the report');
  await expect(panel.outcome('Files').getByRole('listitem')).toContainText('report.txt');
  await check(panel, 'cut-off');
});

test('the view of Deskhand’s own display leaves the window out, and takes no input', async ({
  open,
  api,
  panelDisplay,
}) => {
  const panel = await open({ displays: [panelDisplay] });
  const reply = held(say('Seen.'));
  api.script(reply);
  await panel.addTask('Look', { display: panelDisplay });
  // The window steps aside for the task, and the person brings it back.
  await reply.reached;
  await panel.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.restore());
  await expect(panel.stage).toContainText('with Deskhand greyed out');
  await check(panel, 'running');
  await panel.button('Take over').click();
  await expect(panel.stage).toContainText('Use your mouse and keyboard on it directly');
  await expect(panel.field('Keyboard of the desktop')).toHaveCount(0);
  const colours = await live(panel).evaluate((canvas: any) => {
    const { width, height } = canvas;
    const { data } = canvas.getContext('2d').getImageData(width / 4, height / 3, width / 2, height / 3);
    return new Set(new Uint32Array(data.buffer)).size;
  });
  expect(colours).toBe(1);
  await check(panel, 'own');
});

test('where the sandbox cannot start, the cause is named and running without it is a choice', async ({
  open,
  api,
}) => {
  const programs = tempFolder();
  for (const name of readdirSync('/usr/bin'))
    if (name !== 'bwrap') symlinkSync(`/usr/bin/${name}`, join(programs, name));
  const panel = await open({ displays: [], env: { ...api.env, PATH: programs } });
  api.script(say('Done outside.'));
  for (const view of ['Desktops', 'New task']) {
    await panel.open(view);
    await expect(panel.page.getByRole('main')).toContainText('apt install bubblewrap');
    await expect(panel.button('Run without the sandbox')).toBeVisible();
  }
  await check(panel, 'no sandbox');
  await startPrivate(panel, 'Say so');
  await expect(panel.outcome('Could not go on')).toContainText('needs bwrap');
  expect(api.requests).toEqual([]);
  await check(panel, 'refused');
  await panel.button('Run without the sandbox or the network limit').click();
  await expect(panel.outcome('Finished')).toContainText('Done outside.');
  await expect(panel.page.getByRole('main')).toContainText('Throwaway desktop with no sandbox');
});
