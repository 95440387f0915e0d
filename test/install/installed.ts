/** What a person does with Deskhand, however it was installed. */
import { readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { type Browser, chromium, expect, test } from '@playwright/test';
import { type Api, calls, computer, say, tool } from '../support/api/index.ts';
import { type TestDisplay, until } from '../support/display.ts';
import { Panel } from '../support/panel.ts';
import type { Environment, Person } from './person.ts';

export interface Installed {
  /** The `deskhand` command. */
  command: string;
  person: Person;
  api: Api;
  screen: TestDisplay;
  env?: Environment;
}

const DESK_COLOUR = '#33415c';
const UNATTENDED = ['--ask', 'never', '--network', 'off'];

/** Scripts a task that needs the pointer, the screen and the shell. Gives the check of what it did. */
function scriptTask({ api, person }: Installed, answer: string) {
  api.script(
    calls(computer('mouse_move', { coordinate: [321, 123] }), computer('screenshot')),
    calls(tool('bash', { command: 'echo "$(id -u) $HOME $(xdotool getmouselocation)"' })),
    say(answer),
  );
  return () => {
    const [looked, ran] = api.requests.slice(-2);
    expect(looked!.sees(DESK_COLOUR)).toBeTruthy();
    // That home exists only inside the sandbox.
    expect(ran!.results[0]!.text).toContain(`${person.uid} /home/private-desktop x:321 y:123`);
  };
}

export async function runCommand({ command, person, api, env }: Installed, ...args: string[]) {
  const { stdout, stderr } = await person.run([command, ...args], { ...api.env, ...env });
  const lines = () => stdout.split('\n').map((line) => JSON.parse(line));
  return { stdout, stderr, lines };
}

export async function runTaskByCommand(installed: Installed, task: string) {
  const check = scriptTask(installed, `Done: ${task}`);
  const { lines, stderr } = await runCommand(installed, 'run', task, ...UNATTENDED, '--json');
  expect(lines().at(-1)).toMatchObject({ type: 'session_ended', status: 'done', answer: `Done: ${task}` });
  expect(stderr).toBe('');
  check();
}

export async function runBrowserTask(installed: Installed) {
  const { api, person } = installed;
  await person.run(['mkdir', 'pages']);
  const page = person.give('pages/sum.html', '<body><script>document.write("Sum " + (40 + 2))</script>');
  api.script(
    calls(tool('browser_navigate', { url: `file://${page}` }), tool('browser_get_content')),
    say('Read it.'),
  );
  const flags = [...UNATTENDED, '--workdir', join(person.home, 'pages')];
  await runCommand(installed, 'run', 'Read the page', ...flags);
  expect(api.requests.at(-1)!.results.map(({ text }) => text)).toContainEqual(
    expect.stringContaining('Sum 42'),
  );
}

async function runTaskInPanel(installed: Installed, panel: Panel, task: string) {
  const check = scriptTask(installed, `Done: ${task}`);
  await panel.open('New task');
  await panel.choose('Network', 'Off');
  await panel.addTask(task, { ask: 'Never' });
  await expect(panel.outcome('Finished')).toContainText(`Done: ${task}`);
  const picture = panel.step(2).locator('img').first();
  await expect.poll(() => picture.evaluate((image: any) => image.naturalWidth)).toBeGreaterThan(0);
  check();
}

/** Opens the panel for as long as `use` takes. The fuses keep Playwright from launching it, so it connects. */
export async function withPanel(installed: Installed, use: (panel: Panel) => Promise<void>) {
  const { command, person, api, screen, env } = installed;
  const XAUTHORITY = person.give('.Xauthority', readFileSync(screen.xauthority));
  const app = person.run([command, '--remote-debugging-port=0'], {
    ...api.env,
    ...env,
    DISPLAY: screen.display,
    XAUTHORITY,
  });
  let said = '';
  app.stderr.on('data', (text) => (said += text));
  let running = true;
  const ended = app.catch(() => {}).then(() => (running = false));
  const panel = new Panel(person.home, {});
  try {
    const address = await until(() => {
      if (!running) throw new Error(`The panel did not open:\n${said}`);
      return /DevTools listening on (\S+)/.exec(said)?.[1];
    });
    // The menu entry finds the window by this class.
    await until(() =>
      screen.run('xdotool', 'search', '--onlyvisible', '--class', '^deskhand$').catch(() => ''),
    );
    const browser = await chromium.connectOverCDP(address!);
    panel.page = (await until(() => browser.contexts()[0]?.pages()[0], 'the page'))!;
    panel.page.setDefaultTimeout(60_000);
    await expect(panel.page.getByRole('heading', { level: 1 })).toBeVisible();
    const skip = panel.page.getByRole('button', { name: 'Skip the introduction' });
    if (await skip.isVisible()) await skip.click();
    await expectSandbox(browser, person);
    await use(panel);
  } finally {
    await panel.page?.screenshot({ path: test.info().outputPath('window.png') }).catch(() => {});
    app.kill('SIGTERM');
    await ended;
  }
}

async function expectSandbox(browser: Browser, person: Person) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const { id } = processInfo.find(({ type }) => type === 'renderer')!;
  const status = readFileSync(`/proc/${id}/status`, 'utf8');
  expect(status).toContain(`Uid:\t${person.uid}\t`);
  expect(status).toContain('Seccomp:\t2');
  expect(readlinkSync(`/proc/${id}/ns/pid`)).not.toBe(readlinkSync('/proc/self/ns/pid'));
}

export async function runTaskBothWays(installed: Installed) {
  await runTaskByCommand(installed, 'From the command line');
  await withPanel(installed, (panel) => runTaskInPanel(installed, panel, 'From the window'));
}
