import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { calls, tool } from '../test/support/api/index.ts';
import { crashRepeatedly, plainWork, type Work } from '../test/support/crashing.ts';
import { filesystem } from '../test/support/mcp/servers.ts';
import { startSite } from '../test/support/site.ts';
import { tempFolder } from '../test/support/temp.ts';
import type { Row } from './support.ts';

const linesOf = (file: string) => readFileSync(file, 'utf8').match(/\d+/g) ?? [];

/** In a sandbox and behind cards: a staged change to the person's file, a request that a page sends, and a connector's call. */
async function guardedWork(): Promise<Work> {
  const [folder, outside] = [tempFolder(), tempFolder()];
  const [staged, called] = [join(folder, 'log'), join(outside, 'log')];
  for (const file of [staged, called]) writeFileSync(file, 'end\n');
  const site = await startSite({
    '/': `<input aria-label="Line" onkeydown="event.key === 'Enter' && report(value)">`,
  });
  const edit = (line: number) => ({ edits: [{ newText: `${line} end`, oldText: 'end' }], path: called });
  return {
    flags: [
      '--display',
      'private',
      '--workdir',
      folder,
      '--network',
      `127.0.0.1:${site.port}`,
      '--connector',
      'files',
    ],
    prepare: ({ run }) => run(['connector', 'add', 'files', '--yes', '--', ...filesystem(outside)]),
    turn: (next) =>
      calls(
        tool('bash', { command: `echo ${next()} >> log` }),
        tool('use_connector', { connector: 'files', tool: 'edit_file', arguments: edit(next()) }),
        tool('browser_navigate', { url: site.url() }),
        tool('browser_type', { selector: 'Line', text: `${next()}\n` }),
      ),
    ran: () => [...linesOf(staged), ...linesOf(called), ...site.reports],
    mostEvents: 45,
    stop: site.stop,
  };
}

/** It throws on the first event lost, action repeated or session that cannot be resumed. */
export async function run(): Promise<Row[]> {
  const share = Number(process.env.DESKHAND_KILLS_SHARE ?? 1);
  const rows: Row[] = [];
  for (const [open, most, what] of [
    [plainWork, 200, 'commands and screenshots'],
    [guardedWork, 50, 'staged files, held requests and a connector'],
  ] as const) {
    const kills = Math.ceil(most * share);
    const { sessions, events, actions, unknown } = await crashRepeatedly(await open(), kills, 2);
    rows.push({
      measure: `${kills} kills at random moments, among ${what}`,
      ours: `All ${events} events kept, none of ${actions} actions repeated, all ${sessions} sessions finished; ${unknown} steps were cut off`,
      against: '',
      target: 'None lost or repeated',
      met: true,
    });
  }
  return rows;
}
