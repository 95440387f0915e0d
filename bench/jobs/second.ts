/** A second task that uses the first one's open window and file. */
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { tempFolder } from '../../test/support/temp.ts';
import type { Job } from './job.ts';

const BODY = 'Please renew my parking permit for another year.';
const REFERENCE = 'Permit number 4471';

export const second: Job = async () => ({
  earlier: `In LibreOffice Writer, start a letter that says “${BODY}”, save it as letter.odt, and leave it open.`,
  task: `Add the line “${REFERENCE}” at the end of the letter that I have open, and save it.`,
  without: ['shell', 'files', 'browser'],
  async check({ events, prompts }) {
    const [first, next] = events.filter((event) => event.type === 'session_started');
    assert(first && next, 'There were not two tasks');
    assert.deepEqual(
      readdirSync(first.workFolder),
      ['letter.odt'],
      'The first folder has more than the letter',
    );
    const read = ['--headless', '--cat', join(first.workFolder, 'letter.odt')];
    const env = { PATH: process.env.PATH, HOME: tempFolder(), LC_ALL: 'C.UTF-8' };
    const { stdout } = await execa('soffice', read, { env, extendEnv: false, timeout: 180_000 });
    assert(stdout.includes(BODY), 'The letter lacks what the first task wrote');
    assert(stdout.indexOf(REFERENCE) > stdout.indexOf(BODY), 'The letter does not end with the new line');
    assert(prompts.length <= 1, `It took ${prompts.length} cards`);
  },
});
