import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { checkedPath, inHome, standing } from '../../../src/main/approval/ruled-paths.ts';
import { calls, say, tool } from '../../support/api/index.ts';
import { withHarness } from '../../support/harness.ts';
import { tempFolder } from '../../support/temp.ts';

const bash = (command: string) => tool('bash', { command });
const covers = (rule: string, path: string) =>
  standing(`/home/ada/${path}`, inHome(rule, '/home/ada')) === 'inside';

test.each([
  '~/My Bills',
  '~/My Bills/',
  '~//My Bills/./',
  '~/Other/../My Bills',
  '~/my bills',
  '~/My\u00a0Bills',
  '~/My Bills/*',
  '~/My Bills/**',
  '~/My Bills/*.*',
  '~/My B*',
  '~/*/m?rz.{pdf,csv}',
  '~/**/*.pdf',
  '/**/My Bills',
  '~/My Bills/ma\u0308rz.pdf',
  '$HOME/My Bills',
  '"$HOME"/My\\ Bills',
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the shell's own spelling
  '${HOME}/My Bills',
  `~${userInfo().username}/My Bills`,
  '"~/My Bills"',
  "~/'My Bills'/",
  '“/home/ada/My Bills”',
  'file:///home/ada/My%20Bills/m%C3%A4rz.pdf',
  'file://localhost/home/ada/My Bills/',
])('the rule %s covers a bill and no note, as typed now or stored earlier', (given) => {
  for (const rule of [given, checkedPath(given)])
    expect([covers(rule, 'My Bills/märz.pdf'), covers(rule, 'Notes/a.txt')]).toEqual([true, false]);
});

test('a wildcard covers hidden and deeper files, and a name with brackets is itself', () => {
  expect(['B/.a', 'B/c/d', 'B2/a'].map((path) => covers('~/B/*', path))).toEqual([true, true, false]);
  expect(['[old]/a', 'new/a'].map((path) => covers('~/[old]', path))).toEqual([true, false]);
});

test.each([
  ['Bills', 'as in ~/Bills'],
  ['./Bills', 'as in ~/Bills'],
  ['*.pdf', '~/**/*.pdf'],
  ['~Bills', 'as in ~/Bills'],
  ['smb://nas/Bills', 'Start it with / or ~/.'],
  ['file://nas/Bills', 'Start it with / or ~/.'],
  ['$XDG_DOCUMENTS_DIR/Tax', 'Write that part out'],
  ['/home/$USER/Tax', 'Write that part out'],
  ['~/Documents\\Tax', 'Put / between'],
  ['~/{a/b,c}', 'one rule for each'],
  ['~/Bills, ~/Tax', 'one rule for each'],
])('%s is refused, with the fix', (given, fix) => {
  expect(() => checkedPath(given)).toThrow(fix);
});

test('whatever its name, a folder covers what is in it', () => {
  const name = fc.string({ unit: fc.constantFrom(...'aB é*?[]{},.!+@()#'), minLength: 1 });
  fc.assert(
    fc.property(fc.array(name, { minLength: 1, maxLength: 4 }), (names) => {
      const folder = `/${names.join('/')}`;
      expect(standing(`${folder}/file`, folder)).toBe('inside');
    }),
    { seed: 2 },
  );
});

describe('on a private desktop', () => {
  const harness = withHarness();
  const desktop = { type: 'private', network: { mode: 'off' }, sandbox: true };
  const view = (path: string) => tool('str_replace_based_edit_tool', { command: 'view', path });
  const addRule = (decision: 'ask' | 'block', path: string) =>
    harness.core.rules.add({ decision, match: { type: 'path', path } });
  afterEach(() => vi.unstubAllEnvs());

  /** ~/Documents is a link, as it often is to another disk. */
  function documents() {
    const [home, folder] = [tempFolder(), tempFolder()];
    vi.stubEnv('HOME', home);
    symlinkSync(folder, join(home, 'Documents'));
    mkdirSync(join(folder, 'Tax'));
    writeFileSync(join(folder, 'Tax/2026.txt'), 'income 98765');
    writeFileSync(join(folder, 'notes.txt'), 'milk');
    return folder;
  }

  test.each(['~/Documents/Tax', '~/Documents/Tax/*'])(
    '%s is blocked in a work folder that holds it',
    async (rule) => {
      const workFolder = documents();
      await addRule('block', rule);
      const blocked = [
        view(`${workFolder}/Tax/2026.txt`),
        ...[
          'cat Tax/2026.txt',
          'ls Tax',
          'cd Tax && cat 2026.txt',
          'cat */*.txt',
          'grep -r income .',
          'tar cf /tmp/a.tar .',
          'mv Tax Other',
          'find . -type f -delete',
          `perl -e 'open F, "Tax/2026.txt"; print <F>'`,
        ].map((command) => bash(command)),
      ];
      const fine = ['ls', 'cat *.txt', 'echo "Tax is due" > new.txt', 'rm new.txt'];
      harness.api.script(
        ...[...blocked, ...fine.map((command) => bash(command))].map((call) => calls(call)),
        say('Done.'),
      );
      const task = await harness.finish({ desktop, workFolder });
      expect(task.outcomes()).toEqual([...blocked.map(() => 'blocked'), ...fine.map(() => 'done')]);
      expect(JSON.stringify(harness.api.requests.at(-1)!.body)).not.toContain('98765');
    },
  );

  test('a blocked folder, or what is in it, is not given to a task', async () => {
    const folder = documents();
    await addRule('block', '~/Documents/Tax');
    for (const given of [{ workFolder: `${folder}/Tax` }, { files: [`${folder}/Tax/2026.txt`] }]) {
      const { end } = await harness.finish({ desktop, ...given });
      expect(end.problem?.cause).toContain('because of your rule: Block using ~/Documents/Tax');
    }
    expect(harness.api.requests).toEqual([]);
  });

  test('it asks about any command in the ruled folder, and about the copy of a ruled file', async () => {
    const folder = documents();
    await addRule('ask', '~/Documents/Tax');
    for (const [given, command] of [
      [{ workFolder: `${folder}/Tax` }, 'perl -e 1'],
      [{ files: [`${folder}/Tax/2026.txt`] }, 'cat 2026.txt'],
    ] as const) {
      harness.api.script(calls(bash(command)));
      const task = await harness.start({ desktop, mode: 'never', ...given });
      expect((await task.event('approval_requested')).summary).toContain(command);
      task.run.stop();
      await task.ended;
    }
  });
});
