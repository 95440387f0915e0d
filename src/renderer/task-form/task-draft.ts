import { Failure, parseOrFail } from '../../shared/problem.ts';
import { DEFAULT_DESKTOP_NAME, type DesktopSpec } from '../../shared/tasks/desktops.ts';
import { TaskOptions, TaskText } from '../../shared/tasks/tasks.ts';
import { desktopLabel } from '../../shared/wording/labels.ts';

/** A task as far as the person has filled it in. */
export interface TaskDraft {
  text: string;
  options: TaskOptions;
}

/** Takes domains as people paste them: with commas or spaces between, or as whole addresses. */
function readDomains(text: string): string[] {
  const hosts = text.split(/[\s,;，、]+/).map((entry) => entry.replace(/^\w+:\/\//, '').replace(/\/.*/, ''));
  return [...new Set(hosts.filter(Boolean).map((host) => host.toLowerCase()))];
}

/** Undefined when an entry is not a port of this computer. A number alone is enough. */
export function readLocalPorts(text: string): string[] | undefined {
  const entries = readDomains(text).map((entry) => entry.replace(/^:?(?=\d+$)/, 'localhost:'));
  const portOf = (entry: string) => Number(/^(?:localhost|127\.0\.0\.1|\[::1\]):(\d+)$/.exec(entry)?.[1]);
  return entries.map(portOf).every((port) => port > 0 && port < 65_536) ? entries : undefined;
}

const NETWORK_WORDS = { on: '', off: ' · network off', domains: ' · listed domains only' };

/** The desktop, with its network limit if it has one. */
export function desktopWords(desktop: DesktopSpec): string {
  if (desktop.type === 'private')
    return desktopLabel(desktop) + NETWORK_WORDS[desktop.sandbox ? desktop.network.mode : 'on'];
  return desktop.display ? desktopLabel(desktop) : 'Choose a display';
}

/** Whether a first task would get this desktop, so that there is nothing about it to draw the eye to. */
export function isUsual(desktop: DesktopSpec): boolean {
  if (desktop.type !== 'private' || !desktop.sandbox || desktop.name !== DEFAULT_DESKTOP_NAME) return false;
  return desktop.network.mode === 'on' && !desktop.network.local;
}

function finishDesktop(desktop: DesktopSpec): DesktopSpec {
  if (desktop.type === 'display') {
    if (!desktop.display)
      throw new Failure('No display is chosen.', 'Pick one from the list, or type its name.');
    return desktop;
  }
  if (!desktop.sandbox && desktop.network.mode !== 'on')
    throw new Failure('Only the sandbox can limit the network.', 'Use the sandbox, or turn the network on.');
  if (desktop.network.mode !== 'domains') return desktop;
  const domains = readDomains(desktop.network.domains.join(' '));
  if (domains.length === 0)
    throw new Failure('No domain is listed.', 'List one, or turn the network on or off.');
  return { ...desktop, network: { mode: 'domains', domains } };
}

/** Gives a valid task, or throws a Failure that says what is missing. */
export function finishDraft({ text, options }: TaskDraft): TaskDraft {
  if (!text.trim()) throw new Failure('The task is empty.', 'Say what Claude should do.');
  return {
    text: parseOrFail(TaskText, text, 'The task'),
    options: parseOrFail(TaskOptions, { ...options, desktop: finishDesktop(options.desktop) }, 'An option'),
  };
}
