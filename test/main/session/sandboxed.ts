import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Core } from '../../../src/main/core.ts';
import type { Desktop } from '../../../src/main/desktop/desktop.ts';
import { runScript } from '../../../src/main/programs/run-script.ts';
import { calls, tool } from '../../support/api/index.ts';
import { until } from '../../support/display.ts';
import { startSite } from '../../support/site.ts';
import { tempFolder } from '../../support/temp.ts';

export const bash = (command: string) => calls(tool('bash', { command }));

export function folderWith(files: Record<string, string>, folder = tempFolder()) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

export async function site(pages: Parameters<typeof startSite>[0] = {}) {
  const started = await startSite({ '/': (_request, response) => response.end('page'), ...pages });
  onTestFinished(started.stop);
  return { ...started, host: `localhost:${started.port}` };
}

/** A private desktop that reaches these sites and nothing else. */
export function reaching(...sites: { host: string }[]) {
  const network =
    sites.length > 0 ? { mode: 'domains', domains: sites.map(({ host }) => host) } : { mode: 'off' };
  return { type: 'private', sandbox: true, network };
}

/** What Claude was told of each step. */
export const results = (task: { ofType(type: string): any[] }): string[] =>
  task.ofType('step_finished').map(({ result }) => result.map(({ text }: any) => text ?? '').join('\n'));

/** Answers every card until the task ends, and gives them. */
export async function answerAll(task: any, approves: (card: any) => boolean): Promise<any[]> {
  let answered = 0;
  await until(
    () => {
      const card = task.ofType('approval_requested')[answered];
      if (card && task.controls.answer({ id: card.id, decision: approves(card) ? 'approve' : 'deny' }))
        answered++;
      return task.ofType('session_ended')[0];
    },
    'the end',
    80_000,
  );
  return task.ofType('approval_requested');
}

/** Gives a function that runs a script on the next task's desktop, as a program of the person's would run. */
export function onDesktop({ desktops }: Core): (script: string) => Promise<number> {
  const { acquire } = desktops;
  const acquired = Promise.withResolvers<Desktop>();
  desktops.acquire = async (...given) => {
    desktops.acquire = acquire;
    acquired.resolve(acquire(...given));
    return acquired.promise;
  };
  return async (script) => (await runScript((await acquired.promise).programs!, script)).status;
}

export const waitFor = (name: string) => `until [ -e /tmp/${name} ]; do sleep 0.1; done`;
