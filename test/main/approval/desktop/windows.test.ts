import { expect, it } from 'vitest';
import { judgeCommand, unknownSurroundings } from '../../../../src/main/approval/shell/judge-command.ts';
import { risks } from './effects.ts';

const act = (verb: string, program: string, window: string): any => ({
  type: 'window',
  verb,
  target: { readable: false, role: '', name: '', program, window },
});

it.each([
  ['Mousepad', '*/work/notes.txt - Mousepad', ['deletes']],
  ['Kate', 'notes.txt * — Kate', ['deletes']],
  ['Code', '● notes.txt - work - Visual Studio Code', ['deletes']],
  ['Mousepad', '/work/2*3.txt - Mousepad', []],
  ['libreoffice-calc', 'a.ods - LibreOffice Calc', []],
  ['XTerm', 'make', ['dialog?']],
  ['firefox-esr', 'New message — Mozilla Firefox', ['dialog?']],
])('closing a window of %s titled %s', (program, window, expected) => {
  expect(risks(act('close', program, window))).toEqual(expected);
  expect(risks(act('raise', program, window))).toEqual([]);
});

it.each([
  ['sketcher', []],
  ['sketcher plan.svg', []],
  ['sketcher --run plan.svg', ['unknown']],
  ['sketcher setup.sh', ['unknown']],
  ['sketcher .env', ['credential']],
  ['xterm -e sketcher', ['unknown']],
])('a program of the menu only opens files: %s', (command, expected) => {
  const found = (inMenu: boolean) =>
    judgeCommand(
      { shell: 'bash', command, cwd: '/w', desktop: true, inMenu },
      unknownSurroundings('/h'),
    ).findings.map(({ risk }) => risk);
  expect([...new Set(found(true))]).toEqual(expected);
  expect(found(false)).toContain('unknown');
});
