import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { undoStep } from '../../../../src/main/app/desktops/undo.ts';
import { addFiles, assertNotLaunched, replace } from '../../../../src/main/app/desktops/work-files.ts';
import { restore } from '../../../../src/main/history/staged-work.ts';
import { calls, held, say, tool } from '../../../support/api/index.ts';
import { withHarness } from '../../../support/harness.ts';
import { tempFolder } from '../../../support/temp.ts';

const harness = withHarness();
const SANDBOXED = { type: 'private', network: { mode: 'off' }, sandbox: true };
const read = (path: string) => readFileSync(path, 'utf8');
const write = (path: string, content: string) => tool('write_file', { path, content });
const listed = async (session: string) =>
  ((await harness.core.store.events(session, { types: ['files_changed'] })).at(-1) as any).files.map(
    ({ change, path }: any) => `${change} ${path}`,
  );

describe('Undo', () => {
  test('in a sandbox’s work folder it keeps the mode, and follows no link', async () => {
    const [workFolder, elsewhere] = [tempFolder(), tempFolder()];
    const [script, inner, made] = ['ü.sh', 'sub/a.txt', 'made.txt'].map((name) =>
      join(workFolder, name),
    ) as string[];
    mkdirSync(join(workFolder, 'sub'));
    writeFileSync(script!, 'old', { mode: 0o750 });
    writeFileSync(inner!, 'old');
    writeFileSync(join(elsewhere, 'a.txt'), 'new');
    harness.api.script(calls(write(script!, 'new'), write(inner!, 'new'), write(made!, 'new')), say('Done.'));
    const { id } = await harness.finish({ desktop: SANDBOXED, workFolder });
    await harness.restart();

    expect(await undoStep(harness.core, id, 1)).toHaveProperty('done');
    expect([read(script!), statSync(script!).mode & 0o777]).toEqual(['old', 0o750]);
    expect(await undoStep(harness.core, id, 3)).toHaveProperty('done');
    expect(statSync(made!, { throwIfNoEntry: false })).toBeUndefined();

    rmSync(inner!);
    symlinkSync(join(elsewhere, 'a.txt'), inner!);
    await expect(undoStep(harness.core, id, 2, true)).rejects.toThrow('link');
    rmSync(join(workFolder, 'sub'), { recursive: true });
    symlinkSync(elsewhere, join(workFolder, 'sub'));
    await expect(undoStep(harness.core, id, 2, true)).rejects.toThrow('link');
    expect(read(join(elsewhere, 'a.txt'))).toBe('new');
  });

  test('a sandbox’s other paths are never the person’s, and a named desktop’s home is reached inside it', async () => {
    const twin = join(tempFolder(), 'same-name.txt');
    writeFileSync(twin, 'new');
    harness.api.script(calls(write(twin, 'new'), write('/home/private-desktop/a.txt', 'new')), say('Done.'));
    const task = await harness.finish({ desktop: { ...SANDBOXED, name: 'Main' } });
    expect(task.outcomes()).toEqual(['done', 'done']);
    await harness.restart();

    await expect(undoStep(harness.core, task.id, 1, true)).rejects.toThrow('went with the private desktop');
    expect(read(twin)).toBe('new');
    const stored = join(harness.home, 'desktops/named/Main/a.txt');
    expect(read(stored)).toBe('new');
    await undoStep(harness.core, task.id, 2);
    expect(statSync(stored, { throwIfNoEntry: false })).toBeUndefined();
  });

  test('it finds a file whose name happens to hold a secret', async () => {
    const workFolder = tempFolder();
    writeFileSync(join(workFolder, 'order-4821.txt'), 'old');
    symlinkSync('order-4821.txt', join(workFolder, 'latest.txt'));
    await harness.core.secrets.save({ name: 'PIN', value: '4821', place: 'memory' });
    harness.api.script(calls(write(join(workFolder, 'latest.txt'), 'new')), say('Done.'));
    const { id, outcomes } = await harness.finish({ workFolder });
    expect(outcomes()).toEqual(['done']);
    expect(await undoStep(harness.core, id, 1)).toHaveProperty('done');
    expect(read(join(workFolder, 'order-4821.txt'))).toBe('old');
    expect(JSON.stringify(await harness.core.store.events(id))).not.toContain('order-4821');
  });

  test('on an existing display it warns first of a later change', async () => {
    const file = join(tempFolder(), 'a.txt');
    writeFileSync(file, 'old');
    harness.api.script(calls(write(file, 'new')), say('Done.'));
    const { id } = await harness.finish();
    writeFileSync(file, 'later');
    expect([await undoStep(harness.core, id, 1), read(file)]).toEqual([
      { warning: expect.any(String) },
      'later',
    ]);
    await undoStep(harness.core, id, 1, true);
    expect(read(file)).toBe('old');
  });
});

describe('what the person changes', () => {
  function folderWith(...names: string[]) {
    const folder = tempFolder();
    for (const name of names) writeFileSync(join(folder, name), 'old');
    return folder;
  }

  test('after Undo and after Restore, the list is current and a follow-up tells Claude once', async () => {
    const workFolder = folderWith('a.txt', 'b.txt');
    const { api, core } = harness;
    api.script(calls(write(`${workFolder}/a.txt`, 'new'), write(`${workFolder}/b.txt`, 'new')));
    api.script(say('Done.'), say('Seen.'), say('Seen again.'));
    const { id } = await harness.finish({ workFolder });
    await undoStep(core, id, 1);
    expect(await listed(id)).toEqual(['changed b.txt']);
    await (await harness.resume(id, 'Go on')).ended;
    expect(api.requests[2]!.userText).toContain(`I undid one of your edits to "${workFolder}/a.txt"`);

    await restore(core, id);
    expect(await listed(id)).toEqual([]);
    await (await harness.resume(id)).ended;
    expect(api.requests[3]!.userText).toMatch(/Please go on.*I put the work folder back/s);
    expect(api.requests[3]!.userText).not.toContain('I undid');
  });

  test('a running task hears of an Undo with its next request, even as it was about to end', async () => {
    const workFolder = folderWith();
    const end = held(say('Done.'));
    harness.api.script(calls(write(`${workFolder}/a.txt`, 'new')), end, say('Seen.'));
    const task = await harness.start({ workFolder });
    await end.reached;
    expect(await undoStep(harness.core, task.id, 1)).toEqual({ done: 'a.txt is removed.' });
    end.release();
    expect((await task.ended).answer).toBe('Seen.');
    expect(harness.api.requests[2]!.userText).toContain('The file is removed');
  });

  test('Undo after “Replace original” says what it left, and the first content can go back', async () => {
    const [original, workFolder] = [join(folderWith('a.txt'), 'a.txt'), folderWith()];
    harness.api.script(calls(write(`${workFolder}/a.txt`, 'new')), say('Done.'));
    const { id } = await harness.finish({ workFolder, files: [original] });
    await replace(harness.core, id, 'a.txt');
    const { done } = (await undoStep(harness.core, id, 1)) as any;
    expect(done).toMatch(/^The work folder’s copy of a.txt is as it was/);
    expect(done).toContain(`Undo did not touch ${original}`);
    expect([read(original), await listed(id)]).toEqual(['new', ['changed a.txt']]);
    await replace(harness.core, id, 'a.txt');
    expect(read(original)).toBe('old');
  });

  test('a corrected file takes its name, and the task’s version is kept', async () => {
    const [original, workFolder] = [join(folderWith('data.txt'), 'data.txt'), folderWith()];
    const { api, core } = harness;
    api.script(calls(write(`${workFolder}/data.txt`, 'edited')), say('Done.'), say('Seen.'));
    const { id } = await harness.finish({ workFolder, files: [original] });
    writeFileSync(original, 'corrected');
    expect(await addFiles(core, id, [original])).toEqual([
      { name: 'data.txt', copied: true, earlier: 'data (earlier).txt' },
    ]);
    expect(await addFiles(core, id, [original])).toEqual([{ name: 'data.txt', copied: false }]);
    expect(await listed(id)).toEqual(['changed data (earlier).txt']);

    // Only a drop takes new bytes: a follow-up leaves the copy alone.
    writeFileSync(original, 'private');
    await (await harness.resume(id, 'Again')).ended;
    expect(api.requests[2]!.userText).toContain('is now "data (earlier).txt"');
    expect(readdirSync(workFolder).map((name) => [name, read(join(workFolder, name))])).toEqual([
      ['data (earlier).txt', 'edited'],
      ['data.txt', 'corrected'],
    ]);
    expect(await replace(core, id, 'data (earlier).txt')).toHaveProperty('warning');
    expect(read(original)).toBe('private');
  });
});

test('Restore is refused while the task runs', async () => {
  const workFolder = tempFolder();
  writeFileSync(join(workFolder, 'a.txt'), 'old');
  const end = held(say('Done.'));
  harness.api.script(calls(write(join(workFolder, 'a.txt'), 'new')), end);
  const task = await harness.start({ workFolder });
  await task.event('step_finished');
  await expect(restore(harness.core, task.id)).rejects.toThrow('still working');
  end.release();
  await task.ended;
  await restore(harness.core, task.id);
  expect(read(join(workFolder, 'a.txt'))).toBe('old');
});

test('Claude is told which files it was given, by their names in the work folder', async () => {
  const [mine, workFolder] = [tempFolder(), tempFolder()];
  mkdirSync(join(mine, 'scans'));
  const given = [join(mine, 'a.txt'), join(mine, 'scans'), join(workFolder, 'here.txt')];
  for (const path of ['a.txt', 'later.txt', 'scans/1.png']) writeFileSync(join(mine, path), '');
  for (const path of ['a.txt', 'here.txt']) writeFileSync(join(workFolder, path), '');
  harness.api.script(say('Done.'), say('Done again.'));
  const { id } = await harness.finish({ workFolder, files: given });
  expect(JSON.stringify(harness.api.requests[0]!.body.system)).toContain(
    JSON.stringify('folder: "a (2).txt", "scans/", "here.txt".').slice(1, -1),
  );
  await (await harness.resume(id, 'And this one', { files: [join(mine, 'later.txt')] })).ended;
  expect(harness.api.requests[1]!.userText).toContain('"later.txt"');
});

test('files are refused where the task’s commands could not see them', async () => {
  const file = join(tempFolder(), 'a.txt');
  writeFileSync(file, '');
  const { end } = await harness.finish({ files: [file], toolPlace: { type: 'prefix', prefix: 'false' } });
  expect(end.problem?.cause).toContain('Files cannot be given');
});

test('Open refuses whatever could run', async () => {
  const folder = tempFolder();
  const file = (name: string, content: string, mode = 0o644) => {
    writeFileSync(join(folder, name), content, { mode });
    return join(folder, name);
  };
  execFileSync('mkfifo', [join(folder, 'pipe')]);
  const refused = [
    file('a', 'text', 0o755),
    file('a.py', 'text', 0o755),
    file('a.pdf', '#!/bin/sh', 0o755),
    file('b.DESKTOP', ''),
    file('c', '\ufeff# A comment\n[Desktop Entry]\n'),
    file('d', '#!/bin/sh'),
    file('e', '\x7fELF'),
    file('f.jar', 'PK'),
    join(folder, 'pipe'),
  ];
  for (const path of refused) await expect(assertNotLaunched(path), path).rejects.toThrow('could run');
  const fromWindows = file('i.XLSX', 'PK', 0o777);
  for (const path of [folder, file('g.csv', 'MZ,1\n'), file('h.txt', ''), fromWindows])
    await assertNotLaunched(path);
});
