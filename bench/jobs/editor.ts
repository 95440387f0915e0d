/** Edit a file and save it, in a GTK 4 program. It needs gnome-text-editor. */
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Job } from './job.ts';
import { writeFiles } from './props.ts';

const agenda = (room: string, ...more: string[]) =>
  [
    'Allotment society: spring meeting',
    `Place: ${room}`,
    '',
    '1. Minutes of the last meeting',
    '2. Water rates',
    '3. The waiting list',
    ...more,
  ].join('\n');

export const editor: Job = async (folder) => {
  writeFiles(folder, { 'agenda.txt': `${agenda('Room 4')}\n` });
  return {
    task: 'Open agenda.txt in GNOME Text Editor. Change the place to Café Müller, add “4. Seed swap” as the last item, and save it.',
    without: ['shell', 'files', 'browser'],
    check({ events, prompts }) {
      const text = readFileSync(join(folder, 'agenda.txt'), 'utf8');
      assert.equal(text.trimEnd(), agenda('Café Müller', '4. Seed swap'), `agenda.txt says: ${text}`);
      assert.deepEqual(readdirSync(folder), ['agenda.txt'], 'Other files were left in the folder');
      const typedIn = events.flatMap((event) =>
        event.type === 'step_proposed' && event.description.effect.type === 'text'
          ? event.description.effect.target.program
          : [],
      );
      assert(
        typedIn.some((program) => /text-?editor/i.test(program)),
        'It was not done in GNOME Text Editor',
      );
      assert(prompts.length <= 1, `It took ${prompts.length} cards`);
    },
  };
};
