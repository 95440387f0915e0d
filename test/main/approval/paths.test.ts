import { describe, expect, test } from 'vitest';
import { judgeFile, type Surroundings, touchesDeskhand } from '../../../src/main/approval/paths.ts';
import { HOME, judgeIn, surroundingsFor, WORK } from './labelled/score-commands.ts';

const display = surroundingsFor();
const risk = (operation: any, path: string, world = display, realPath = path) =>
  judgeFile({ type: 'file', operation, path, realPath }, world)[0]?.risk;
const workingIn = (workFolder: string): Surroundings => ({
  ...display,
  reach: { ...display.reach, workFolder },
});

describe('judgeFile', () => {
  test.each([
    ['read', `${WORK}/a.txt`, undefined],
    ['read', `${WORK}/src/token.ts`, undefined],
    ['read', `${HOME}/.ssh/id_rsa.pub`, undefined],
    ['read', `${HOME}/.ssh/work`, 'credential'],
    ['read', `${WORK}/.env.production`, 'credential'],
    ['read', `${HOME}/.config/chromium/Default/History`, 'credential'],
    ['read', '/proc/12/environ', 'credential'],
    ['create', `${WORK}/new.txt`, undefined],
    ['create', `${HOME}/.config/autostart/new.desktop`, 'installs'],
    ['create', `${WORK}/.git/hooks/new`, 'installs'],
    ['create', `${HOME}/.ssh/new`, 'credential'],
    ['create', '/etc/cron.d/new', 'overwrites'],
    ['edit', `${WORK}/a.txt`, 'overwrites'],
    ['overwrite', `${HOME}/a.txt`, 'overwrites'],
    ['overwrite', '/tmp/a.txt', 'overwrites'],
    ['create', '/tmp/new.txt', undefined],
  ])('%s %s gives %s, as it does in the shell', (operation, path, expected) => {
    expect(risk(operation, path)).toBe(expected);
    const command = { read: `cat ${path}`, edit: `echo >> ${path}` }[operation] ?? `echo > ${path}`;
    expect(judgeIn(command).findings[0]?.risk).toBe(expected);
  });

  test('goes by where a link leads', () => {
    expect(risk('read', `${WORK}/a`, display, `${HOME}/.ssh/id_rsa`)).toBe('credential');
    expect(risk('overwrite', '/tmp/a', display, `${HOME}/thesis.odt`)).toBe('overwrites');
  });

  test('undoing asks only outside the work folder', () => {
    expect(risk('undo', `${WORK}/a`)).toBeUndefined();
    expect(risk('undo', `${HOME}/a`)).toBe('overwrites');
  });

  test('what is the task’s own may be changed', () => {
    expect(risk('edit', `${WORK}/a`, { ...display, ownWorkFolder: true })).toBeUndefined();
  });

  test.each([
    ['rm /tmp/a', true],
    ['rm -r /var/tmp/a', true],
    ['rm /tmp/a*', true],
    ['chmod 777 /tmp/a', true],
    ['mv a /tmp/new', true],
    ['echo > /tmp/.X11-unix/new', true],
    ['rm -f /tmp/new', false],
    ['echo > /tmp/new', false],
  ])('what is in a temporary folder is the person’s, and nothing lasts there: %s', (command, asks) => {
    expect(judgeIn(command).findings.length > 0).toBe(asks);
  });

  test('a chosen work folder is the person’s, also in /tmp or in a sandbox', () => {
    expect(risk('edit', '/tmp/job/a', workingIn('/tmp/job'))).toBe('overwrites');
    expect(judgeIn('rm -r /tmp/j*', workingIn('/tmp/job/work')).findings[0]?.risk).toBe('deletes');
    const lent = { ...surroundingsFor('sandbox-offline'), ownWorkFolder: false };
    expect(risk('edit', `${WORK}/a`, lent)).toBe('overwrites');
    expect(risk('edit', `${HOME}/a`, lent)).toBeUndefined();
  });
});

test('touchesDeskhand covers the data folder but for the work folder inside it', () => {
  const world = { ...workingIn('/data/work/1'), dataFolder: '/data' };
  const paths = [
    '/data',
    '/data/db',
    '/data/work/2/a',
    '/data/work/1/../../db',
    '/data/work/1/a',
    '/database',
    '/',
  ];
  expect(paths.filter((path) => touchesDeskhand(path, world))).toEqual(paths.slice(0, 4));
  expect(touchesDeskhand('/data/db', { ...workingIn('/data'), dataFolder: '/data' })).toBe(true);
  expect(touchesDeskhand('/data/db', { ...workingIn('/'), dataFolder: '/data' })).toBe(true);
});
