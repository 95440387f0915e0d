import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { calls, held, say, stalled, tool } from '../support/api/index.ts';
import { deskhandWith } from '../support/deskhand.ts';
import { startDesktopShell } from '../support/desktop-shell.ts';
import type { TestDisplay } from '../support/display.ts';
import { startForwardProxy } from '../support/forward-proxy.ts';
import { openPanel, type Panel } from '../support/panel.ts';
import { expect, test } from './fixtures.ts';

const windowState = (panel: Panel) =>
  panel.app.evaluate(({ BrowserWindow }) => {
    const window = BrowserWindow.getAllWindows()[0]!;
    return {
      bounds: window.getBounds(),
      zoom: window.webContents.zoomFactor,
      minimised: window.isMinimized(),
    };
  });

async function pressIn(screen: TestDisplay, title: string, ...keys: string[]) {
  await screen.run('xdotool', 'windowactivate', '--sync', await screen.findWindow(title), 'key', ...keys);
}

async function statuses({ home }: Panel) {
  const { events } = await deskhandWith({ DESKHAND_HOME: home }).run(['history', '--json']);
  return events.map(({ status }) => status);
}

test('there is one window, which keeps its place and zoom, and reports faults without secrets', async ({
  panel,
  panelDisplay,
  api,
}) => {
  const id = await panelDisplay.findWindow('^Deskhand$');
  expect(await panelDisplay.run('xprop', '-id', id, 'WM_CLASS')).toMatch(/= "deskhand", "deskhand"$/i);
  expect(await panelDisplay.run('xprop', '-id', id, '-len', '8', '32c', '_NET_WM_ICON')).toContain('= 256');
  await panelDisplay.run('xdotool', 'windowminimize', '--sync', id);
  await expect.poll(async () => (await windowState(panel)).minimised).toBe(true);
  const [program, ...args] = panel.command;
  const second = spawn(program, [...args, '--no-sandbox'], { env: panel.env, stdio: 'ignore' });
  expect(await once(second, 'exit')).toEqual([0, null]);
  await expect.poll(async () => (await windowState(panel)).minimised).toBe(false);

  await panel.app.evaluate(({ clipboard }) => clipboard.writeText('Pasted'));
  await panel.field('Task').click({ button: 'right' });
  const ownWindows = () =>
    panelDisplay.run('xdotool', 'search', '--onlyvisible', '--pid', `${panel.app.process().pid}`);
  await expect.poll(ownWindows).not.toBe(id);
  await panelDisplay.run('xdotool', 'key', 'p');
  await expect(panel.field('Task')).toHaveValue('Pasted');

  await pressIn(panelDisplay, '^Deskhand$', 'F1', 'ctrl+equal');
  await expect(panel.page.getByRole('region', { name: 'In any program' })).toContainText('Ctrl+Alt+Y');
  await expect.poll(async () => (await windowState(panel)).zoom).toBeCloseTo(1.1);
  expect(await panel.violations()).toEqual([]);
  await panelDisplay.run('xdotool', 'windowsize', '--sync', id, '1000', '700', 'windowmove', id, '120', '90');
  await expect.poll(async () => (await windowState(panel)).bounds.width).toBe(1000);
  await expect.poll(async () => (await windowState(panel)).bounds.y).toBeGreaterThanOrEqual(90);

  await panel.app.evaluate((_electron, key) => {
    setImmediate(() => {
      throw new TypeError(`ENOSPC for the payroll task, with ${key}`);
    });
  }, api.key);
  await expect(panel.page.getByRole('alert')).toContainText('unexpected error: ENOSPC');
  await panel.open('Settings');
  await panel.button('Copy diagnostics').click();
  await expect(panel.page.getByText('Copied.')).toBeVisible();
  const report = await panel.app.evaluate(({ clipboard }) => clipboard.readText());
  const log = join(panel.home, 'logs', 'faults.log');
  expect(report).toContain('API key: environment');
  expect(report).toContain('Unexpected error: TypeError [ENOSPC]');
  for (const hidden of [api.key, 'payroll', panel.home])
    expect(report + readFileSync(log, 'utf8')).not.toContain(hidden);
  expect(statSync(log).mode & 0o777).toBe(0o600);

  const before = await windowState(panel);
  await panel.restart();
  await expect.poll(() => windowState(panel)).toEqual(before);
});

test('notifications and the tray tell of what waits, unless it is in sight', async ({ api, desktop }) => {
  const shell = await startDesktopShell();
  const panel = await openPanel(shell.screen, { displays: [desktop], env: api.env });
  try {
    const question = held(calls(tool('ask_person', { question: 'Use <a href="x">this</a> & that?' })));
    const request = held(calls(tool('bash', { command: 'echo two' })));
    const end = held(say('All done.'));
    api.script(calls(tool('bash', { command: 'echo one' })), question, request, end);
    await expect.poll(() => shell.tray('ToolTip')).toContain('No task is running');
    const icon = async () =>
      (await shell.tray('IconName').catch(() => '')) + (await shell.tray('IconPixmap').catch(() => ''));
    const plain = await icon();
    await panel.addTask('Tidy <b>up</b>', { display: desktop, ask: 'Every action' });
    await expect(panel.card).toBeVisible();
    await expect.poll(() => shell.tray('ToolTip')).toContain('0 running, 1 waiting');
    expect(await icon()).not.toBe(plain);
    await panel.button('Approve').click();
    await expect.poll(() => shell.tray('ToolTip')).toContain('1 running, 0 waiting');

    await panel.open('New task');
    question.release();
    await expect.poll(shell.showing).toBe(1);
    await expect(panel.field('Task')).toBeFocused();
    await shell.screen.run('dunstctl', 'action');
    await expect(panel.page.getByRole('heading', { level: 1 })).toHaveText('Tidy <b>up</b>');
    await expect.poll(shell.showing).toBe(0);
    await panel.tell('This.');

    await shell.screen.run(
      'xdotool',
      'windowminimize',
      '--sync',
      await shell.screen.findWindow('^Deskhand$'),
    );
    await expect.poll(async () => (await windowState(panel)).minimised).toBe(true);
    request.release();
    await expect.poll(shell.showing).toBe(1);
    expect((await windowState(panel)).minimised).toBe(true);
    await shell.screen.run('dunstctl', 'action');
    await panel.button('Deny').click();
    await panel.open('History');
    end.release();
    await expect.poll(() => shell.notifications.length).toBe(3);
    const opens = ['default', expect.any(String)];
    expect(shell.notifications).toEqual([
      { title: 'Claude asks: Tidy ‹b›up‹/b›', body: 'Use ‹a href="x"›this‹/a› ＆ that?', actions: opens },
      { title: 'Approval needed: Tidy ‹b›up‹/b›', body: expect.any(String), actions: opens },
      { title: 'Finished: Tidy ‹b›up‹/b›', body: 'All done.', actions: opens },
    ]);
    expect(panel.errors).toEqual([]);
  } finally {
    await panel.close();
    await shell.stop();
  }
});

test('no notification lies over the display while a task works on it', async ({ api, desktop }) => {
  const shell = await startDesktopShell();
  const { screen } = shell;
  const panel = await openPanel(screen, { displays: [desktop, screen], env: api.env });
  try {
    const [early, late] = [held(say('Early.')), held(say('Late.'))];
    const request = held(calls(tool('bash', { command: 'echo one' })));
    api.scriptFor('Elsewhere', early, late);
    api.scriptFor('Here', request, say('Done.'));
    const titles = () => shell.notifications.map(({ title }) => title);
    await panel.addTask('Elsewhere first', { display: desktop });
    await panel.addTask('Elsewhere second', { display: desktop });
    early.release();
    await expect.poll(shell.showing).toBe(1);

    await panel.addTask('Here', { display: screen, ask: 'Every action' });
    await request.reached;
    await expect.poll(shell.showing).toBe(0);
    late.release();
    await expect(panel.group('Today')).toHaveCount(2);
    expect(titles()).toEqual(['Finished: Elsewhere first']);

    // The panel cannot come back over a full-screen window, so only a notification can tell of the request.
    screen.launch('xterm', ['-T', 'Cover', '-fullscreen']);
    await screen.run('xdotool', 'windowactivate', '--sync', await screen.findWindow('^Cover$'));
    request.release();
    await expect
      .poll(() => titles().slice(1))
      .toEqual(['Finished: Elsewhere second', 'Approval needed: Here']);
    expect(panel.errors).toEqual([]);
  } finally {
    await panel.close();
    await shell.stop();
  }
});

test('closing with work under way asks first, and a signal does not', async ({
  panel,
  panelDisplay,
  api,
  desktop,
}) => {
  async function startWork() {
    const reply = stalled();
    api.script(reply);
    await panel.addTask('Wait', { display: desktop });
    await reply.reached;
    return { ended: once(panel.app.process(), 'exit') };
  }
  const first = await startWork();
  await pressIn(panelDisplay, '^Deskhand$', 'alt+F4');
  const dialog = await panelDisplay.findWindow('^Quit Deskhand');
  expect(await panelDisplay.run('xprop', '-id', dialog, 'WM_CLASS')).toMatch(/"deskhand"/i);
  await pressIn(panelDisplay, '^Quit Deskhand', 'Escape');
  await expect.poll(() => panelDisplay.run('xprop', '-id', dialog).catch(() => 'gone')).toBe('gone');
  await expect(panel.group('Running')).toHaveCount(1);
  await pressIn(panelDisplay, '^Deskhand$', 'ctrl+q');
  await pressIn(panelDisplay, '^Quit Deskhand', 'Tab', 'Return');
  expect(await first.ended).toEqual([0, null]);

  for (const signal of ['SIGTERM', 'SIGINT'] as const) {
    await panel.start();
    const { ended } = await startWork();
    if (signal === 'SIGINT') {
      await panel.menu('File', 'Quit');
      await panelDisplay.findWindow('^Quit Deskhand');
    }
    panel.app.process().kill(signal);
    expect(await ended).toEqual([0, null]);
  }
  expect(await statuses(panel)).toEqual(['stopped', 'stopped', 'stopped']);
});

test('closing asks first while a schedule is active, and not once it is paused', async ({
  panel,
  panelDisplay,
}) => {
  await panel.field('Task').fill('Water the plants');
  await panel.choose('Schedule', 'Daily');
  await panel.button('Add the schedule').click();
  await expect(panel.group('Queued')).toHaveCount(1);
  await panel.menu('File', 'Quit');
  await pressIn(panelDisplay, '^Quit Deskhand', 'Escape');
  await panel.button('Pause').click();
  await expect(panel.group('Queued')).toHaveCount(0);
  const ended = once(panel.app.process(), 'exit');
  await pressIn(panelDisplay, '^Deskhand$', 'ctrl+q');
  expect(await ended).toEqual([0, null]);
});

test('requests follow the system proxy, stream, stop, and go nowhere but the API', async ({
  open,
  api,
  desktop,
}) => {
  const proxy = await startForwardProxy(api.url);
  try {
    const env = {
      ...api.env,
      ANTHROPIC_BASE_URL: 'http://api.invalid',
      http_proxy: proxy.url,
      https_proxy: proxy.url,
    };
    const panel = await open({ env });
    api.script(stalled(say('Still on my way.'), { at: 'end' }));
    await panel.addTask('Speling wrongly', { display: desktop });
    await expect(panel.page.getByRole('main')).toContainText('Still on my way.');
    await panel.button('Stop').click();
    await expect(panel.outcome('Stopped')).toBeVisible();
    await expect.poll(() => api.requests[0]!.abandoned).toBe(true);
    await panel.close();
    expect([...new Set(proxy.asked.map(({ host }) => host))]).toEqual(['api.invalid']);
  } finally {
    proxy.stop();
  }
});
