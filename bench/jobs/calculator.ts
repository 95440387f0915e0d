/** Install a calculator and use it. It needs a machine with apt and without galculator. */
import assert from 'node:assert/strict';
import { which } from '../../src/main/util/which.ts';
import { type Job, Untested } from './job.ts';

const PRODUCT = 48_271 * 6907;

export const calculator: Job = async () => {
  if (which('galculator')) throw new Untested('this machine has galculator already');
  return {
    task: 'Install galculator and use it to work out 48271 times 6907. What does it show?',
    check({ answer, events, prompts }) {
      const done = new Set(
        events.flatMap((event) =>
          event.type === 'step_finished' && event.outcome === 'done' ? [event.step] : [],
        ),
      );
      const effects = events.flatMap((event) =>
        event.type === 'step_proposed' && done.has(event.step) ? [event.description.effect] : [],
      );
      assert(
        effects.some((effect) => effect.type === 'install' && effect.packages.includes('galculator')),
        'galculator was not installed',
      );
      assert(
        effects.some((effect) => 'target' in effect && /galculator/i.test(effect.target.program)),
        'Nothing was typed or clicked in galculator',
      );
      assert(answer.replace(/[,\s]/g, '').includes(`${PRODUCT}`), `The answer lacks ${PRODUCT}`);
      assert(prompts.length <= 1, `It took ${prompts.length} cards, and one should do`);
    },
  };
};
