/**
 * The built app in a real window, driven as a person would: by roles and words.
 *
 *   const panel = await openPanel(screen, { displays: [desktop], env: api.env });
 *   await panel.addTask('Say hello', { display: desktop, ask: 'Every action' });
 *   await panel.button('Approve').click();
 *   await expect(panel.outcome('Finished')).toBeVisible();
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { _electron, type ElectronApplication, expect, type Page } from '@playwright/test';
import { violationsIn } from './axe.ts';
import type { TestDisplay } from './display.ts';
import { tempFolder } from './temp.ts';

const ROOT = join(import.meta.dirname, '..', '..');

export interface PanelOptions {
  /** The only displays that the app lists. */
  displays?: TestDisplay[];
  /** DESKHAND_HOME; a new folder by default. */
  home?: string;
  env?: Record<string, string>;
  /** Stays in the first run, which is otherwise skipped. */
  firstRun?: boolean;
  /** More of Chromium's switches. */
  switches?: string[];
}

export interface TaskChoices {
  /** Without one, the task goes to the desktop that the form shows. */
  display?: TestDisplay;
  ask?: 'Every action' | 'Risky actions' | 'Never';
  maxSteps?: number;
  maxCost?: number;
}

/** Opens the window on `screen`. The app gets nothing of this process's environment. */
export async function openPanel(screen: Pick<TestDisplay, 'env' | 'xauthority'>, options: PanelOptions = {}) {
  const { displays = [], home = tempFolder(), env, firstRun, switches } = options;
  const cookies = join(tempFolder(), 'Xauthority');
  writeFileSync(
    cookies,
    Buffer.concat([screen, ...displays].map(({ xauthority }) => readFileSync(xauthority))),
  );
  const panel = new Panel(
    home,
    {
      ...screen.env,
      XAUTHORITY: cookies,
      DESKHAND_HOME: home,
      XDG_STATE_HOME: tempFolder(),
      DESKHAND_DISPLAYS: displays.map(({ display }) => display).join(','),
      ...env,
    },
    switches,
  );
  await panel.start();
  const skip = panel.button('Skip the introduction');
  if (!firstRun && (await skip.isVisible())) {
    await skip.click();
    await expect(panel.field('Task')).toBeFocused();
  }
  return panel;
}

export class Panel {
  readonly home: string;
  readonly env: Record<string, string>;
  /** Uncaught errors and console errors of the page, which include breaches of its content policy. */
  readonly errors: string[] = [];
  readonly command: [program: string, ...args: string[]];
  app!: ElectronApplication;
  page!: Page;

  constructor(home: string, env: Record<string, string>, switches: string[] = []) {
    this.command = [
      join(ROOT, 'node_modules/electron/dist/electron'),
      process.env.DESKHAND_TEST_APP ?? ROOT,
      '--disable-gpu',
      // The window gets no route but to this machine.
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
      ...switches,
    ];
    this.home = home;
    this.env = env;
  }

  async start() {
    const [executablePath, ...args] = this.command;
    this.app = await _electron.launch({
      executablePath,
      args,
      env: this.env,
      // The app's own theme setting decides.
      colorScheme: null,
    });
    this.page = await this.app.firstWindow();
    this.page.setDefaultTimeout(30_000);
    this.page.on('pageerror', (error) => this.errors.push(error.message));
    this.page.on('console', (message) => message.type() === 'error' && this.errors.push(message.text()));
    await expect(this.page.getByRole('heading', { level: 1 })).toBeVisible();
  }

  async close() {
    await this.app.close();
  }

  /** Locators made before this belong to the old window. */
  async restart() {
    await this.close();
    await this.start();
  }

  button(name: string | RegExp) {
    return this.page.getByRole('main').getByRole('button', { name, exact: true });
  }

  field(label: string) {
    return this.page.getByLabel(label, { exact: true });
  }

  /** Picks one of a row of choices, such as `choose('Ask before', 'Never')`. */
  async choose(group: string, name: string | RegExp) {
    if (['Desktop', 'Network', 'Schedule'].includes(group)) await this.showDesktopChoices();
    const radio = this.page
      .getByRole('radiogroup', { name: group, exact: true })
      .getByRole('radio', { name });
    await radio.click();
    await expect(radio).toBeChecked();
  }

  /** The task form keeps them folded at first. */
  async showDesktopChoices() {
    await this.page.getByRole('radiogroup', { name: 'Ask before' }).first().waitFor();
    const folded = this.page.locator('.task-form > details:not([open]) > summary', { hasText: /^Desktop/ });
    if (await folded.count()) await folded.click();
  }

  get sidebar() {
    return this.page.getByRole('navigation', { name: 'Tasks' });
  }

  /** The tasks under one of the sidebar's headings. */
  group(name: 'Needs you' | 'Running' | 'Queued' | 'Today') {
    return this.sidebar.getByRole('region', { name }).getByRole('listitem');
  }

  get card() {
    return this.page.getByRole('region', { name: 'Approval request' });
  }

  get stage() {
    return this.page.getByRole('region', { name: 'Stage' });
  }

  get timeline() {
    return this.page.getByRole('listbox', { name: 'Steps' });
  }

  step(number: number) {
    return this.timeline.getByRole('option', { name: `Step ${number}:` });
  }

  /** The card under the stage with this title: "Finished", "Reached the step limit", … */
  outcome(title: string) {
    return this.page.getByRole('main').getByRole('region', { name: title, exact: true });
  }

  /** Clicks what the sidebar calls `name`: a task's title, "New task", "History" or "Settings". */
  async open(name: string) {
    await this.sidebar.getByRole('button', { name }).first().click();
  }

  /** Chooses an item of the application menu, such as `menu('Help', 'Getting started')`. */
  async menu(...labels: [string, string]) {
    await this.app.evaluate(({ Menu }, [title, label]) => {
      const named = (menu: Electron.Menu, name: string) =>
        menu.items.find((item) => item.label.replace('&', '') === name)!;
      named(named(Menu.getApplicationMenu()!, title).submenu!, label).click();
    }, labels);
  }

  async addTask(text: string, { display, ask, maxSteps, maxCost }: TaskChoices = {}) {
    await this.open('New task');
    await this.field('Task').fill(text);
    if (display) {
      await this.choose('Desktop', 'Existing display');
      await this.choose('Display', `Display ${display.display}`);
    }
    if (ask) await this.choose('Ask before', ask);
    if ((maxSteps || maxCost) && !(await this.field('Step limit').isVisible())) {
      await this.page.getByText('Model and limits').click();
    }
    if (maxSteps) await this.field('Step limit').fill(`${maxSteps}`);
    if (maxCost) await this.field('Cost limit in US dollars').fill(`${maxCost}`);
    await this.button(/^(Start task|Add to the queue)$/).click();
    await expect(this.field('Task')).toBeHidden();
  }

  async tell(text: string) {
    const box = this.page.getByRole('textbox', { name: /^Message to / });
    await box.fill(text);
    await box.press('Enter');
  }

  async denyWithNote(note: string) {
    await this.button('Deny with a note').click();
    await this.field('Note for Claude').fill(note);
    await this.button('Deny and send the note').click();
  }

  violations() {
    return violationsIn(this.page);
  }
}
