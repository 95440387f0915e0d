import { expect, test } from 'vitest';
import { termsFor } from '../../../src/main/session/terms.ts';

test('a fetch that the reviewer may have settled still meets the rules on where it leads', () => {
  const needs: any = { fetches: true, plain: true };
  const asking = { decision: 'ask' as const, reason: '', findings: [] };
  expect(termsFor(needs, { ...asking, reviewable: true }, true).passes).toBe('fetches');
  expect(termsFor(needs, asking, true).passes).toBe('all');
});
