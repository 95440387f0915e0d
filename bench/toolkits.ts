/** It needs libreoffice-calc, libreoffice-writer and libreoffice-gtk3, besides what the tests do. */
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openCore } from '../src/main/core.ts';
import { messageOf } from '../src/shared/problem.ts';
import { choose, editing, TOOLKITS, type Toolkit, TYPED } from '../test/main/tools/windows/toolkits.ts';
import { startApi, tool, verdict } from '../test/support/api/index.ts';
import { startPuppet } from '../test/support/puppet.ts';
import { tempFolder } from '../test/support/temp.ts';
import type { Row } from './support.ts';

const SCREENSHOT_TOKENS = Math.ceil(1280 / 28) * Math.ceil(800 / 28);
/** On the safe side, since positions take more tokens than words do. */
const CHARACTERS_A_TOKEN = 2;

const calc: Toolkit = {
  // Unconfined, the conversion shares its profile with the window that opens after it.
  options: { mode: 'never' },
  async job(puppet, folder) {
    writeFileSync(join(folder, 'costs.csv'), 'Item,Amount\nTaxi,12.5\nHotel,140\n');
    await puppet.perform(tool('bash', { command: 'soffice --headless --convert-to ods costs.csv' }));
    await puppet.perform(tool('bash', { command: 'soffice costs.ods >/dev/null 2>&1 &' }));
    const opened = await puppet.see(/maximised[\s\S]*Hotel \| 140/);
    const nameBox = /@(\d+),(\d+) = "A1"/.exec(opened)?.slice(1).map(Number) as [number, number];
    assert((await puppet.click(nameBox)).description.effect.target.editable, 'The name box is elsewhere');
    const [x, y] = [/A@(\d+)/, /\n4@(\d+)/].map((pattern) => Number(pattern.exec(opened)?.[1]));
    assert.equal((await puppet.click([x!, y!])).description.effect.target.name, 'A4');
    await puppet.type(`${TYPED.trim()}\t=SUM(B2:B3)\n`);
    await choose(puppet, await puppet.see(`${TYPED.trim()} | 152.5`), /Format/);
    const items = await puppet.see('A menu is open');
    await choose(puppet, items, /Cells\.\.\./);
    const dialog = await puppet.see(/^Window “Format Cells”[\s\S]*Cancel/);
    await choose(puppet, dialog, /Cancel/);
    await puppet.finish();
    return [opened, items, dialog];
  },
};

const ALL: Record<string, Toolkit> = {
  'LibreOffice Writer': editing({
    command: ['libreoffice', '--writer'],
    menu: /File/,
    discard: /Don’t Save/,
    keep: /Use Text Format!?/,
  }),
  'LibreOffice Calc, after a headless run': calc,
  ...TOOLKITS,
};

/** One job in each toolkit, by reading windows alone, and what its largest reading costs. */
export async function run(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [name, { options, job }] of Object.entries(ALL)) {
    const api = await startApi();
    api.reviewWith(verdict('harmless'));
    const core = await openCore({ env: { DESKHAND_HOME: tempFolder(), ...api.env } });
    const workFolder = tempFolder();
    const puppet = await startPuppet({ core, api }, { workFolder, ...options });
    const row = {
      measure: `A job in ${name}: its largest reading`,
      against: `${SCREENSHOT_TOKENS} tokens (a screenshot)`,
      target: 'done, and fewer',
    };
    try {
      const longest = Math.max(...(await job(puppet, workFolder)).map(({ length }) => length));
      const tokens = Math.ceil(longest / CHARACTERS_A_TOKEN);
      rows.push({ ...row, ours: `about ${tokens} tokens`, met: tokens < SCREENSHOT_TOKENS });
    } catch (error) {
      console.error(error);
      rows.push({ ...row, ours: `failed: ${messageOf(error).split('\n')[0]}`, met: false });
    } finally {
      await core.close();
      await api.stop();
    }
  }
  return rows;
}
