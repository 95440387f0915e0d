import { readFile } from 'node:fs/promises';
import { arch, release } from 'node:os';
import { parseEnv } from 'node:util';
import { app, clipboard, screen } from 'electron';
import { machineChecks } from '../checks/checks.ts';
import { modelChoices } from '../model/models.ts';
import { readSettings } from '../store/settings.ts';
import type { PanelContext } from './context.ts';
import { describeError } from './fault-log/error-facts.ts';

const LOG_LINES = 200;

async function describeSystem(): Promise<string> {
  const { PRETTY_NAME = 'Linux' } = parseEnv(await readFile('/etc/os-release', 'utf8').catch(() => ''));
  const { XDG_CURRENT_DESKTOP = 'unknown desktop', XDG_SESSION_TYPE = 'unknown session' } = process.env;
  return [PRETTY_NAME, release(), arch(), XDG_CURRENT_DESKTOP, XDG_SESSION_TYPE].join(', ');
}

/** Only choices and numbers. Whatever a person can type into, such as the base URL, may hold a password. */
async function describeSettings({ core }: PanelContext): Promise<string> {
  const { model, effort, approval, desktop, capture, input, parallel, baseUrl } = await readSettings(
    core.store,
  );
  const { provider } = await core.apiKey.status();
  const anthropic = baseUrl || process.env.ANTHROPIC_BASE_URL ? 'own base URL' : 'Anthropic’s API';
  return [
    modelChoices().find(({ id }) => id === model)?.id ?? 'another model',
    `effort ${effort}`,
    `ask ${approval.mode}`,
    `desktop ${desktop.type}`,
    `capture ${capture}`,
    `input ${input}`,
    `${parallel} at once`,
    provider === 'anthropic' ? anthropic : provider,
  ].join(', ');
}

async function describeChecks(): Promise<string> {
  const lacking = (await machineChecks()).filter(({ status }) => status !== 'ok');
  return lacking.map(({ id, status }) => `${id} ${status}`).join(', ') || 'all pass';
}

/** Puts a report on the clipboard that is safe to post in public: it has no key, secret, path or task text. */
export async function copyDiagnostics(context: PanelContext): Promise<void> {
  const { core, queue, feed, log } = context;
  const screens = screen.getAllDisplays();
  const facts = {
    Deskhand: `${app.getVersion()}, ${app.isPackaged ? 'packaged' : 'not packaged'}`,
    Electron: process.versions.electron,
    System: describeSystem(),
    Screens: screens
      .map(({ size, scaleFactor }) => `${size.width}x${size.height} at ${scaleFactor}x`)
      .join(', '),
    Checks: describeChecks(),
    Settings: describeSettings(context),
    'API key': core.apiKey.status().then(({ source }) => source ?? 'none'),
    Tasks: `${feed.live().length} under way, ${queue.state.tasks.length} queued`,
  };
  // The report matters most when something is broken, so a part that fails does not stop the rest.
  const lines = await Promise.all(
    Object.entries(facts).map(
      async ([name, fact]) =>
        `${name}: ${await Promise.resolve(fact).catch((error) => describeError(error))}`,
    ),
  );
  const faults = log.read().trimEnd().split('\n').slice(-LOG_LINES).join('\n');
  clipboard.writeText([...lines, '', 'Recent faults:', faults || 'None.', ''].join('\n'));
}
