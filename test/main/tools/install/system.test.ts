import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { restricts } from '../../../../src/main/approval/rule-matching.ts';
import { calls, say, tool } from '../../../support/api/index.ts';
import { withHarness } from '../../../support/harness.ts';
import { makeRepository } from '../../../support/repository.ts';
import { tempFolder } from '../../../support/temp.ts';

const harness = withHarness();
afterEach(() => vi.unstubAllEnvs());

/** A stand-in for pkexec, which ends with this code, or else runs the command as the test's own user. */
function scene(refusal?: number) {
  const repository = makeRepository([{ name: 'abacus', files: { '/usr/bin/abacus': '#!/bin/sh' } }]);
  const bin = tempFolder();
  const ending = refusal === undefined ? 'shift; exec "$@"' : `exit ${refusal}`;
  writeFileSync(join(bin, 'pkexec'), `#!/bin/sh\necho "$1" >${bin}/asked\n${ending}`, { mode: 0o755 });
  vi.stubEnv('APT_CONFIG', repository.config);
  vi.stubEnv('PATH', `${bin}:${process.env.PATH}`);
  return { repository, asked: join(bin, 'asked'), program: join(repository.root, 'usr/bin/abacus') };
}

const install = (name: string) =>
  harness.api.script(calls(tool('install_program', { packages: [name] })), say('Done'));
const resultOf = (task: { ofType(type: string): any[] }) => task.ofType('step_finished')[0].result[0].text;

it('asks with one card, and then through the system’s password prompt', async () => {
  const { asked, program } = scene();
  install('abacus');
  const task = await harness.start({ mode: 'risky' });
  const card = await task.event('approval_requested');
  expect(card).toMatchObject({
    summary: expect.stringMatching(/^Install abacus 1.0 on this computer \(.* to download, 102 kB on disk\)/),
    reason: expect.stringMatching(/signed.*password, which the model never sees/),
    findings: [{ risk: 'installs' }],
  });
  expect(existsSync(asked)).toBe(false);
  task.controls.answer({ id: card.id, decision: 'approve' });
  await task.ended;
  expect(resultOf(task)).toBe('abacus is installed.');
  expect([existsSync(program), readFileSync(asked, 'utf8')]).toEqual([true, '--disable-internal-agent\n']);
  expect(task.ofType('approval_requested')).toHaveLength(1);
});

it.each([
  [126, /prompt was closed. Nothing was installed/],
  [127, /did not allow it.*apt install abacus/],
  [0, /abacus 1.0 is not installed/],
])('reports no success when pkexec only ends with %i', async (code, message) => {
  const { program } = scene(code);
  install('abacus');
  expect(resultOf(await harness.finish())).toMatch(message);
  expect(existsSync(program)).toBe(false);
});

it('takes nothing from a source that is not signed', async () => {
  const { repository, asked } = scene();
  repository.unsign();
  install('abacus');
  expect(resultOf(await harness.finish())).toMatch(/could not be fetched.*signed/i);
  expect(existsSync(asked)).toBe(false);
});

it('refuses a file, since there is no sandbox', async () => {
  install('abacus.deb');
  expect(resultOf(await harness.finish())).toMatch(/unsigned.*only in a private desktop’s sandbox/);
});

it.each(['sudo', 'apt install', 'apt-get install abacus'])('keeps to a rule that blocks “%s”', (pattern) => {
  const effect = { type: 'install', place: 'desktop', packages: ['beads', 'abacus'], unsigned: [] };
  expect(restricts({ type: 'command', pattern }, { effect } as any)).toBe(true);
  expect(restricts({ type: 'command', pattern: `${pattern} other` }, { effect } as any)).toBe(false);
});
