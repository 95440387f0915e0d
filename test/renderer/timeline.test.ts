import { expect, test } from 'vitest';
import { plainOutput } from '../../src/renderer/session/stage/terminal-text.ts';
import { clock, stepDetail } from '../../src/renderer/session/step-words.ts';
import { groupSessions } from '../../src/renderer/sidebar/groups.ts';
import { stagedStep } from '../../src/renderer/stores/selection.ts';
import { rowsOf } from '../../src/shared/wording/steps.ts';

test('the stage shows the step at or before the selection', () => {
  const steps: any[] = [{ seq: 4 }, { seq: 9 }, { seq: 12 }];
  expect([0, 4, 11, 99, undefined].map((seq) => stagedStep(steps, seq)?.seq)).toEqual([
    undefined,
    4,
    9,
    12,
    12,
  ]);
});

test('closing words appear once', () => {
  const entries: any[] = [
    { type: 'commentary', text: 'Looking.' },
    { type: 'commentary', text: 'Done.\n' },
    { type: 'session_ended', answer: 'Done.' },
  ];
  expect(rowsOf(entries)).toEqual([entries[0], entries[2]]);
});

test('a step says how it went and who allowed it', () => {
  const detail = (step: object) =>
    stepDetail({ description: { kind: 'shell' }, ...step } as any, 'over').text;
  const allowed = { by: 'person', reason: 'You approved it' };
  const view = { type: 'terminal', exitCode: 3 };
  expect(detail({ allowed, finished: { outcome: 'failed', view } })).toBe(
    'Failed · Exit 3 · You approved it',
  );
  expect(detail({ answer: { note: 'no' }, finished: { outcome: 'denied' } })).toBe('Denied · “no”');
  expect(detail({ allowed })).toBe('Interrupted, outcome unknown');
  expect([8_900, 65_000, 3_725_000].map(clock)).toEqual(['0:08', '1:05', '1:02:05']);
});

test('terminal output loses its colours and redrawn lines', () => {
  expect(plainOutput('\x1b[1;31mred\x1b[0m\r\n10%\r50%\r100%\nend')).toBe('red\n100%\nend');
});

test('each session is in one group of the sidebar at most', () => {
  const now = new Date(2026, 2, 10, 9).getTime();
  const session = (id: string, status: string, hoursAgo = 0): any => ({
    id,
    status,
    updatedAt: now - hoursAgo * 3.6e6,
  });
  const sessions = [
    session('a', 'waiting', 30),
    session('b', 'running'),
    session('c', 'done', 8),
    session('old', 'done', 10),
    session('queued', 'stopped'),
  ];
  expect(groupSessions(sessions, [{ id: 'queued' } as any], now)).toEqual({
    needsYou: [sessions[0]],
    running: [sessions[1]],
    today: [sessions[2]],
  });
  const cut = [
    session('cut', 'interrupted', 1),
    session('cut long ago', 'interrupted', 100),
    { ...session('failed long ago', 'failed', 200), unsettled: true },
  ];
  expect(groupSessions(cut, [], now)).toMatchObject({ needsYou: cut, today: [] });
  const dismissed = cut.map((one) => ({ ...one, unsettled: false }));
  expect(groupSessions(dismissed, [], now)).toMatchObject({ needsYou: [], today: [dismissed[0]] });
  const many = Array.from({ length: 40 }, (_, index) => session(`${index}`, 'done', index / 10));
  expect(groupSessions(many, [], now).today).toEqual(many.slice(0, 30));
});
