/** What the soak's tasks reach beyond their desktops: a site, a connector, and a routine that runs for each row. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tool } from '../../test/support/api/index.ts';
import { deskhandWith } from '../../test/support/deskhand.ts';
import { filesystem } from '../../test/support/mcp/servers.ts';
import { startSite } from '../../test/support/site.ts';
import { tempFolder } from '../../test/support/temp.ts';

export const ROWS_IN_A_BATCH = 3;
const ROUTINE = {
  format: 'deskhand-routine',
  version: 2,
  name: 'Note',
  goal: 'Note a name',
  values: [{ name: 'name' }],
  steps: [{ id: 'note', type: 'command', command: 'echo {{value:name}} >> rows.log', exitCode: 0 }],
};

export async function openOutside() {
  const { run, home } = deskhandWith();
  const [folder, inputs] = [tempFolder(), tempFolder()];
  const site = await startSite({
    '/': `<input aria-label="Name" onkeydown="event.key === 'Enter' && report(value)">`,
  });
  const [called, rows, routine] = [
    join(folder, 'calls.log'),
    join(inputs, 'rows.log'),
    join(inputs, 'note.json'),
  ];
  for (const file of [called, rows]) writeFileSync(file, 'end\n');
  writeFileSync(routine, JSON.stringify(ROUTINE));
  for (const args of [
    ['connector', 'add', 'files', '--yes', '--', ...filesystem(folder)],
    ['routine', 'import', routine, '--yes'],
  ]) {
    const { code, stderr } = await run(args);
    if (code !== 0) throw new Error(stderr);
  }
  const wanted: string[] = [];
  function expected(name: string): string {
    wanted.push(name);
    return name;
  }

  return {
    home,
    site,
    post: (name: string) => [
      tool('browser_navigate', { url: site.url() }),
      tool('browser_type', { selector: 'Name', text: `${expected(`post-${name}`)}\n` }),
    ],
    call(name: string) {
      const edits = [{ oldText: 'end', newText: `${expected(`call-${name}`)} end` }];
      return [
        tool('use_connector', { connector: 'files', tool: 'edit_file', arguments: { path: called, edits } }),
      ];
    },
    /** A new table, and the folder that its rows work in. */
    batch() {
      const names = Array.from({ length: ROWS_IN_A_BATCH }, () => expected(`row-${wanted.length}`));
      const table = join(tempFolder(), 'names.csv');
      writeFileSync(table, ['name', ...names].join('\n'));
      return { table, workFolder: inputs };
    },
    /** Each that did not take effect exactly once. */
    wrong(): string[] {
      const found = [
        ...site.reports,
        ...[called, rows].flatMap((file) => readFileSync(file, 'utf8').split(/\s/)),
      ];
      return wanted
        .filter((name) => found.filter((each) => each === name).length !== 1)
        .map((name) => `${name} was lost or repeated`);
    },
  };
}
