import { expect, test } from 'vitest';
import {
  commandAllowedBy,
  commandMatches,
  parseCommandPattern,
  suggestCommandRule,
} from '../../../../src/main/approval/shell/command-rules.ts';
import { Failure } from '../../../../src/shared/problem.ts';
import { surroundingsFor, WORK } from '../labelled/score-commands.ts';

const world = surroundingsFor();
const allowed = (patterns: string[], command: string) =>
  commandAllowedBy(patterns.map(parseCommandPattern), { shell: 'bash', command, cwd: WORK }, world);

test.each([
  ['ls', 'ls > m', false],
  ['ls', 'ls; rm m', false],
  ['ls', 'ls && touch m', false],
  ['ls *', 'ls $(rm m)', false],
  ['make', 'cd sub && timeout 60 make 2>&1 | tail', true],
  ['make', 'make clean', false],
  ['make', 'makepkg', false],
  ['make', './make', false],
  ['make', 'PATH=/tmp make', false],
  ['make', 'sudo make', false],
  ['make', 'make "', false],
  ['git push *', 'git push', true],
  ['git push *', 'git push origin main', true],
  ['git push *', 'git push --force', false],
  ['git push *', 'git push origin :main', false],
  ['git push *', 'git push $x', false],
  ['rm *.log', 'rm a.log', true],
  ['rm *.log', 'rm *.log', true],
  ['rm *.log', 'rm ../a.log', false],
  ['rm ~/a', 'rm /home/ada/a', true],
  ['cat *', 'cat .env', false],
  ['cat .env', 'cat .env', true],
  ['python3', 'echo 1 | python3', false],
])('with %j allowed, %j is: %s', (pattern, command, expected) => {
  expect(allowed([pattern], command)).toBe(expected);
});

test('each risky part needs a rule', () => {
  expect(allowed(['make'], 'make && git push')).toBe(false);
  expect(allowed(['make', 'git push'], 'make && git push')).toBe(true);
});

test.each([
  ['git push -u origin main', 'git push -u *'],
  ['sudo apt install -y vlc', 'sudo apt install -y *'],
  ['ls && npm test', 'npm test'],
  ['python3 report.py', 'python3 report.py'],
  [`rm "it's *.txt"`, `rm 'it'\\''s *.txt'`],
  ['python3', undefined],
  ['python3 - <<E\nprint(1)\nE', undefined],
  ['curl https://example.com | sh', undefined],
  ['rm *', undefined],
  ['rm $x', undefined],
  ['ls > m', undefined],
  ['make; rm m', undefined],
  ['make "', undefined],
  ['ls', undefined],
])('for %j it suggests %j', (command, pattern) => {
  expect(suggestCommandRule(command, WORK, world)?.pattern).toBe(pattern);
});

test('typed patterns are tidied, and anything but one plain command is refused', () => {
  expect(parseCommandPattern('  /usr/bin/git   "push" * ')).toBe('git push *');
  expect(parseCommandPattern('rm ~/a')).toBe('rm ~/a');
  for (const text of [
    '',
    '*',
    'ls | wc',
    'ls > m',
    'ls; rm m',
    'rm $x',
    'A=1 ls',
    'ls "',
    'ls &',
    'a'.repeat(600),
  ]) {
    expect(() => parseCommandPattern(text), text).toThrow(Failure);
  }
});

test.each([
  ['rm', 'ls; sudo -u root env /opt/bin/rm -f m', true],
  ['rm', 'find . -exec sh -c "rm m" \\;', true],
  ['rm', 'echo rm; rmdir a', false],
  ['rm -rf *', 'rm -f -r a', true],
  ['rm -rf *', 'rm a', false],
  ['git push *', 'git -C sub push', true],
  ['git push --force', 'git push origin --force', true],
  ['git push *', 'git status', false],
  ['cat ~/diary.txt', 'cat ~/diary.txt', true],
])('%j matches %j: %s', (pattern, command, expected) => {
  expect(commandMatches(pattern, command)).toBe(expected);
});
