import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { describeError } from '../../../src/main/app/fault-log/error-facts.ts';
import { LOG_LIMIT_BYTES, openFaultLog } from '../../../src/main/app/fault-log/fault-log.ts';
import { inert, messageFor, outdatesMessage } from '../../../src/main/app/notifications/messages.ts';
import { quitWarning } from '../../../src/main/app/quitting/quit-warning.ts';
import { nearestZoom, placeWindow, readWindowState } from '../../../src/main/app/window-state.ts';
import { tempFolder } from '../../support/temp.ts';

describe('the fault log', () => {
  test('keeps the kind and place of an error, and none of its words', () => {
    function pay() {
      const cause = new Error('EACCES: open /home/ann/salaries.ods');
      return new RangeError('type hunter2\n    at hunter2 (/hunter2.js:1:1)', { cause });
    }
    const text = describeError(pay());
    expect(text).toMatch(/^RangeError\n {2}at pay \(application\.test\.ts:\d+:\d+\)/);
    expect(text).toContain('caused by Error [EACCES]');
    expect(text).not.toMatch(/hunter2|ann\b|salaries|\//);
    expect(describeError('hunter2')).toBe('a thrown string');
  });

  test('stays within its limit, keeps the newest, and is the owner’s alone', () => {
    const data = tempFolder();
    const log = openFaultLog(data);
    for (let count = 1; count <= 500; count++) log.note(`${'x'.repeat(1000)} ${count}`);
    const files = readdirSync(join(data, 'logs')).map((name) => statSync(join(data, 'logs', name)));
    expect(files.map(({ mode, size }) => [mode & 0o777, size <= LOG_LIMIT_BYTES])).toEqual([
      [0o600, true],
      [0o600, true],
    ]);
    expect(log.read()).toMatch(/ 400\n.* 500\n$/s);
  });

  test('does not throw when it cannot write', () => {
    const data = tempFolder();
    writeFileSync(join(data, 'logs'), '');
    const log = openFaultLog(data);
    log.note('lost');
    expect(log.read()).toBe('');
  });
});

describe('the window’s place', () => {
  const main = { x: 0, y: 30, width: 1920, height: 1050 };
  const side = { x: 1920, y: 0, width: 1280, height: 720 };

  test('is kept on a screen that is still there, and centred when that has gone', () => {
    const saved = { x: 2000, y: 20, width: 1000, height: 650 };
    expect(placeWindow(saved, main, [main, side])).toEqual(saved);
    expect(placeWindow(saved, main, [main])).toEqual({ ...saved, x: 460, y: 230 });
    expect(placeWindow(undefined, side, [side])).toEqual(side);
  });

  test('is always wholly on one screen', () => {
    const number = fc.integer({ min: -5000, max: 5000 });
    fc.assert(
      fc.property(fc.record({ x: number, y: number, width: number, height: number }), (saved) => {
        const { x, y, width, height } = placeWindow(saved, main, [main, side]);
        const holds = (area: typeof main) =>
          x >= area.x &&
          y >= area.y &&
          x + width <= area.x + area.width &&
          y + height <= area.y + area.height;
        return width >= 900 && height >= 600 && [main, side].some(holds);
      }),
      { seed: 8 },
    );
  });

  test('survives a damaged file, and zoom stops at its ends', () => {
    const file = join(tempFolder(), 'state.json');
    for (const text of ['{"zoom":', 'null', '{"bounds":{"x":"1"},"maximised":1,"zoom":40,"theme":"blue"}']) {
      writeFileSync(file, text);
      expect(readWindowState(file)).toEqual({ maximised: false, zoom: 1, theme: 'system' });
    }
    expect([nearestZoom(1.0999, 1), nearestZoom(2, 1), nearestZoom(0.7, -1)]).toEqual([1.25, 2, 0.7]);
  });
});

describe('message', () => {
  const title = (event: object) => messageFor(event as any, 'Pay')?.title;

  test('leaves out what the person did themselves', () => {
    expect(title({ type: 'paused', reason: 'cost', message: '' })).toBe('Paused: Pay');
    expect(title({ type: 'paused', reason: 'person', message: '' })).toBeUndefined();
    expect(title({ type: 'session_ended', status: 'stopped', answer: '' })).toBeUndefined();
    expect(title({ type: 'session_ended', status: 'failed', problem: { cause: '' } })).toBe(
      'Could not go on: Pay',
    );
    expect(outdatesMessage({ type: 'unpaused', waiting: true } as any)).toBe(false);
  });

  test('holds no markup, line break or hidden character', () => {
    const text = fc.string({ unit: fc.constantFrom(...'<>&\\a\n\u202e\0 電') });
    fc.assert(
      fc.property(text, (given) => !/[<>&\\\n\p{C}]/u.test(inert(given, 200))),
      { seed: 8 },
    );
  });
});

describe('the warning before quitting', () => {
  const idle = { running: 0, queued: 0, queuePaused: false, due: [] };
  const due = ['2026-03-06T09:00', '2026-04-01T17:30'];

  test('is left out when nothing would have started', () => {
    expect(quitWarning(idle)).toBeUndefined();
    expect(quitWarning({ ...idle, queued: 2, queuePaused: true })).toBeUndefined();
  });

  test('tells of schedules, alone or after the work under way', () => {
    expect(quitWarning({ ...idle, due })).toEqual({
      message: '2 schedules will not run while Deskhand is closed.',
      detail: expect.stringMatching(/^The next run is due on Friday,? 6 March at 09:00\./),
      buttons: ['Keep it open', 'Quit'],
    });
    expect(quitWarning({ ...idle, running: 1, queued: 1, due })).toEqual({
      message: '1 task is under way.',
      detail: expect.stringMatching(/stops the work.*Queued tasks are kept.*2 schedules will not run/),
      buttons: ['Keep working', 'Stop and quit'],
    });
  });
});
