import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { type Core, openCore } from '../../../src/main/core.ts';
import { planRows } from '../../../src/main/rows/plan.ts';
import { DEFAULT_SETTINGS } from '../../../src/shared/tasks/settings.ts';
import { TaskDefaults } from '../../../src/shared/tasks/tasks.ts';
import { tempFolder } from '../../support/temp.ts';

/** One core for a file, in which tables are checked and nothing runs. */
export function withTables() {
  let count = 0;
  const tables = {
    core: undefined as unknown as Core,

    /** Saves a routine that prints these values, and gives a function that checks a table for it. */
    async routine(values: any[]) {
      const command = `ls ${values.map(({ name }) => `{{value:${name}}}`).join(' ')}`;
      const { id } = await tables.core.routines.save({
        ...{ name: `Chore ${++count}`, goal: 'A chore', flags: [], notes: [], origin: 'import', values },
        steps: [{ id: '1', type: 'command', command, exitCode: 0 }],
        outputs: [{ name: 'code', text: 'x' }],
      });
      const folder = tempFolder();
      const options = TaskDefaults.parse(DEFAULT_SETTINGS);
      return async (content: string | Uint8Array | undefined, { name = 'rows.csv', ...more }: any = {}) => {
        const table = join(folder, name);
        if (content !== undefined) writeFileSync(table, content);
        return planRows(tables.core, { routine: id, table, values: {}, useModel: false, options, ...more });
      };
    },
  };
  beforeAll(async () => {
    tables.core = await openCore({ env: { DESKHAND_HOME: tempFolder(), DESKHAND_SECRET_pin: 'tiger-4711' } });
  });
  afterAll(() => tables.core.close());
  return tables;
}
