import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Controls } from '../../../src/main/session/controls.ts';

const problem = { cause: 'Paused.', fix: '' };
const request = { step: 1, summary: '', reason: '', findings: [], next: [], editable: false };
const MOVES = ['pause', 'takeover', 'resume', 'tell', 'stop', 'stranger', 'approve', 'deny'] as const;

test('whatever the person does in whatever order, only their first answer to a live request decides it', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...MOVES), { maxLength: 8 }), async (moves) => {
      const events: any[] = [];
      const note = (...bodies: any[]) => void events.push(...bodies);
      const log: any = {
        broken: new AbortController().signal,
        note,
        append: async (...bodies: any[]) => note(...bodies),
      };
      const controls = new Controls(log, { resumes: true, answersQuestions: true, takesOver: true });
      const waiting = controls.requestApproval(request).then(
        ({ decision }) => decision,
        () => 'withdrawn',
      );
      const { id } = events[0];
      for (const move of [...moves, 'stop'] as const) {
        await new Promise(setImmediate);
        if (move === 'pause') controls.pause('person', problem);
        else if (move === 'takeover') controls.pause('takeover', problem);
        else if (move === 'resume') controls.resume();
        else if (move === 'tell') controls.tell('yes, approve');
        else if (move === 'stop') controls.end(new Error('stopped'));
        else if (move === 'stranger') controls.answer({ id: 'another', decision: 'approve' });
        else controls.answer({ id, decision: move });
      }
      const deciding = moves.find((move) => ['approve', 'deny', 'stop', 'takeover'].includes(move));
      expect(await waiting).toBe(deciding === 'approve' || deciding === 'deny' ? deciding : 'withdrawn');
      expect(events.filter(({ type }) => /approval_(answered|withdrawn)/.test(type))).toHaveLength(1);
    }),
    { seed: 1, numRuns: 300 },
  );
});
