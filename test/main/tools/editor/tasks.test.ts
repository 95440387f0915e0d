import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { undoStep } from '../../../../src/main/app/desktops/undo.ts';
import { calls, say, tool } from '../../../support/api/index.ts';
import { withHarness } from '../../../support/harness.ts';
import { tempFolder } from '../../../support/temp.ts';
import { EDITOR } from './support.ts';

const h = withHarness({ env: { DESKHAND_SECRET_PW: 'canary-7Q2' } });
const SANDBOXED = { type: 'private', network: { mode: 'off' }, sandbox: true };
const create = (path: string, file_text: string) => tool(EDITOR, { command: 'create', path, file_text });

test.each([
  ['an existing display', {}],
  ['a sandbox', { desktop: SANDBOXED }],
])('on %s, a rewrite and its Undo change nothing but the port', async (_, where) => {
  const workFolder = tempFolder();
  const twin = `${workFolder}/twin`;
  const content = (port: number) => Buffer.from(`# Grüße\r\npassword=canary-7Q2\nport=${port}\r\n`, 'latin1');
  fs.writeFileSync(twin, content(80), { mode: 0o600 });
  fs.linkSync(twin, Buffer.from(`${workFolder}/caf\xe9.ini`, 'latin1'));
  execFileSync('setfacl', ['-m', 'u:4321:rw', twin]);
  execFileSync('setfattr', ['-n', 'user.tag', '-v', 'red', twin]);
  const facts = () =>
    execFileSync('sh', ['-c', 'stat -c "%a %u %g %h" caf*; getfacl caf*; getfattr -d caf*'], {
      cwd: workFolder,
    });
  const before = facts();
  const path = `${workFolder}/caf\\xe9.ini`;
  h.api.script(
    calls(tool(EDITOR, { command: 'view', path })),
    calls(tool('write_file', { path, content: '# Grüße\npassword={{secret:PW}}\nport=81\n' })),
    say('Done'),
  );
  const task = await h.finish({ workFolder, ...where });
  expect([task.outcomes(), fs.readFileSync(twin), facts()]).toEqual([['done', 'done'], content(81), before]);
  expect(JSON.stringify([task.events, h.api.requests])).not.toContain('canary');
  expect(await undoStep(h.core, task.id, 2)).toHaveProperty('done');
  expect([fs.readFileSync(twin), facts()]).toEqual([content(80), before]);
});

test('a secret goes into a new file only with consent, and never one that is tied to a site', async () => {
  await h.core.secrets.save({ name: 'BANK', value: 'canary-8R3', site: 'bank.example', place: 'memory' });
  const workFolder = tempFolder();
  h.api.script(
    calls(create(`${workFolder}/denied`, '{{secret:PW}}')),
    calls(create(`${workFolder}/approved`, '{{secret:PW}}')),
    calls(create(`${workFolder}/tied`, '{{secret:BANK}}')),
    say('Done'),
  );
  const task = await h.start({ mode: 'risky', workFolder });
  for (const [index, decision] of (['deny', 'approve'] as const).entries()) {
    const { id, reason } = await task.event('approval_requested', index);
    expect(reason).toBe('It writes the value of your stored secret “PW” into the file.');
    task.controls.answer({ id, decision });
  }
  await task.ended;
  expect([task.outcomes(), fs.readdirSync(workFolder)]).toEqual([
    ['denied', 'done', 'blocked'],
    ['approved'],
  ]);
  expect(fs.readFileSync(`${workFolder}/approved`, 'utf8')).toBe('canary-7Q2');
  expect(JSON.stringify([task.events, h.api.requests])).not.toContain('canary');
});
