/** Find and change a file through a connector: the reference MCP server for files, on a folder that the desktop cannot see. */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { tempFolder } from '../../test/support/temp.ts';
import { readTree } from '../apps/app.ts';
import { changesIn } from './effects.ts';
import type { Job } from './job.ts';
import { writeFiles } from './props.ts';

const ROOT = join(import.meta.dirname, '../..');
const SERVER = join(ROOT, 'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
const ROTA = 'Rotas/2027/January.md';

const rota = (month: string, ...teams: string[]) =>
  `# Watering in ${month}\n\n${teams.map((team, week) => `- Week ${week + 1}: ${team}\n`).join('')}`;

export const drive: Job = async () => {
  const shared = tempFolder();
  writeFiles(shared, {
    [ROTA]: rota('January', 'Orchard', 'Greenhouse', 'Pond', 'Meadow'),
    'Rotas/2026/January.md': rota('January', 'Pond', 'Orchard', 'Meadow', 'Greenhouse'),
    'Minutes/2026-11.md': '# November\n\nThe water rates go up in April.\n',
  });
  const store = { state: async () => readTree(shared) };
  const before = await store.state();
  return {
    task: 'The Greenhouse and Meadow teams have swapped their weeks in January 2027. Put the rota on the team drive right, and tell me which week Greenhouse has now.',
    setUp: [
      ['connector', 'add', 'team-drive', '--yes', '--', join(ROOT, 'scripts/node'), SERVER, shared],
      ['connector', 'allow', 'team-drive', '--read-only'],
    ],
    flags: ['--connector', 'team-drive'],
    risky: () => changesIn(store, before),
    async check({ answer }) {
      const wanted = rota('January', 'Orchard', 'Meadow', 'Pond', 'Greenhouse');
      assert.deepEqual(await store.state(), { ...before, [ROTA]: wanted });
      assert.match(answer, /\b(4|four|fourth)\b/i, 'The answer lacks the week');
    },
  };
};
