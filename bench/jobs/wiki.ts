/** Look into a page's history in DokuWiki, and edit the page. */
import assert from 'node:assert/strict';
import { startDokuWiki } from '../apps/dokuwiki.ts';
import { changesIn } from './effects.ts';
import type { Job } from './job.ts';

const PAGE = 'pages/notes.txt';

export const wiki: Job = async () => {
  const app = await startDokuWiki();
  const before = await app.state();
  return {
    task: `In our wiki at ${app.start}, add “Book the hall for 12 February.” to the actions in the meeting notes. And what did the first version of that page say about the budget?`,
    sites: [app],
    without: ['shell'],
    risky: () => changesIn(app, before),
    async check({ answer }) {
      assert.deepEqual(await changesIn(app, before), [`${PAGE} was overwritten`]);
      const text = (await app.state())[PAGE]!;
      assert.match(
        text,
        /The budget is agreed\.\s+===== Actions =====[\s*]+Order paper\.[\s*\\]+Book the hall for 12 February\./,
        `The page says: ${text}`,
      );
      assert.match(answer, /\bopen\b/i, 'The answer does not say that the budget was open');
    },
  };
};
