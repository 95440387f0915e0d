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
  ['an existing display', {}, { links: 2, twinsPort: 81 }],
  // The card names one file, so applying it changes no other.
  ['a sandbox', { desktop: SANDBOXED }, { links: 1, twinsPort: 80 }],
])('on %s, a rewrite and its Undo change nothing but the port', async (_, where, { links, twinsPort }) => {
  const workFolder = tempFolder();
  const twin = `${workFolder}/twin`;
  const content = (port: number) => Buffer.from(`# Grüße\r\npassword=canary-7Q2\nport=${port}\r\n`, 'latin1');
  fs.writeFileSync(twin, content(80), { mode: 0o600 });
  const file = Buffer.from(`${workFolder}/caf\xe9.ini`, 'latin1');
  fs.linkSync(twin, file);
  execFileSync('setfacl', ['-m', 'u:4321:rw', twin]);
  execFileSync('setfattr', ['-n', 'user.tag', '-v', 'red', twin]);
  const facts = () =>
    execFileSync('sh', ['-c', 'stat -c "%a %u %g" caf*; getfacl caf*; getfattr -d caf*'], {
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
  expect([task.outcomes(), fs.readFileSync(file), facts()]).toEqual([['done', 'done'], content(81), before]);
  expect([fs.statSync(file).nlink, fs.readFileSync(twin)]).toEqual([links, content(twinsPort)]);
  expect(JSON.stringify([task.events, h.api.requests])).not.toContain('canary');
  expect(await undoStep(h.core, task.id, 2)).toHaveProperty('done');
  expect([fs.readFileSync(file), fs.readFileSync(twin), facts()]).toEqual([content(80), content(80), before]);
  expect(fs.statSync(file).nlink).toBe(links);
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
