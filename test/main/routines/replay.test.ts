import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { writeExport } from '../../../src/main/history/export.ts';
import { nameValue, resolveFlag } from '../../../src/shared/routines/edits.ts';
import { stepWords } from '../../../src/shared/routines/step-words.ts';
import released from '../../fixtures/format-1-routines.json' with { type: 'json' };
import { calls, computer, say, tool } from '../../support/api/index.ts';
import { chromiumFlags } from '../../support/browsers.ts';
import { until } from '../../support/display.ts';
import { tempFolder } from '../../support/temp.ts';
import { mixedSession } from './mixed-session.ts';
import { openScene, type Scene, type Stage } from './scene.ts';

const SECRET = 'canary-7Q2';
let scene: Scene;
let stage: Stage;
let count = 0;

beforeAll(async () => {
  scene = await openScene({ DESKHAND_SECRET_pin: SECRET });
  stage = await scene.stage();
});
afterEach(() => expect([scene.api.rejections, scene.api.remaining()]).toEqual([[], 0]));
afterAll(() => scene.close());

const bash = (command: string) => calls(tool('bash', { command }));
const read = (folder: string, name: string) => readFileSync(join(folder, name), 'utf8');
const save = async (draft: any) =>
  (await scene.core.routines.save({ ...draft, name: `Routine ${++count}` })).name;
const saved = async (text: string, ...turns: any[]) =>
  save({ ...(await stage.record(text, turns)), flags: [] });
const lastRequest = () => JSON.stringify(scene.api.requests.at(-1)!.body.messages);
function folderWith(files: Record<string, string>) {
  const folder = tempFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

describe('commands and files', () => {
  it('leaves out looks and failures, and replays in another folder with other values and no request', async () => {
    const workFolder = tempFolder();
    const turns = [
      calls(computer('screenshot')),
      bash('no-such-program'),
      calls(
        tool('str_replace_based_edit_tool', {
          command: 'str_replace',
          path: `${workFolder}/none`,
          old_str: 'a',
        }),
      ),
      calls(tool('write_file', { path: `${workFolder}/a.txt`, content: 'Dear Ada, {{value:x}}\n' })),
      bash('echo "for Ada" >> a.txt'),
    ];
    const draft = await stage.record('Write to Ada', turns, { workFolder });
    expect(draft.flags).toMatchObject([{ words: ['Dear', 'value:x'], resolutions: ['ask', 'keep'] }]);
    const named = nameValue(resolveFlag(draft, 'flag-1', 'keep'), { text: 'Ada', name: 'who' });
    expect(named.steps.map((step) => stepWords(step).title)).toEqual([
      'Write the file “‹work folder›/a.txt”',
      'Run “echo "for ‹who›" >> a.txt”',
    ]);
    const before = scene.api.requests.length;
    const who = '$(touch m)"; touch m; "';
    const { end, folder } = await stage.replay(await save(named), { values: { who }, useModel: true });
    expect(end.status).toBe('done');
    expect(read(folder, 'a.txt')).toBe(`Dear ${who}, {{value:x}}\nfor ${who}\n`);
    expect([existsSync(join(folder, 'm')), scene.api.requests.length]).toEqual([false, before]);
  });

  it('flags what Claude read, as a required value or a step that asks it', async () => {
    const workFolder = folderWith({ bill: 'Due: 412.50' });
    const turns = [bash('cat bill'), bash('echo 412.50 > paid'), bash('touch after')];
    const draft = await stage.record('Note the amount', turns, { workFolder });
    expect(draft.flags).toMatchObject([{ kind: 'value', text: '412.50' }]);
    await expect(save(draft)).rejects.toThrow('flagged');
    const required = await save(resolveFlag(draft, draft.flags[0]!.id, 'value', 'amount'));
    await expect(stage.replay(required)).rejects.toThrow('needs a value for amount');

    const asking = await save(resolveFlag(draft, draft.flags[0]!.id, 'ask'));
    const without = await stage.replay(asking);
    expect([without.end.status, without.ofType('step_started')]).toEqual(['failed', []]);
    scene.api.script(bash('echo 77.10 > paid'), say('Noted'));
    const { end, folder } = await stage.replay(asking, {
      useModel: true,
      workFolder: folderWith({ bill: '77.10' }),
    });
    expect([end.status, read(folder, 'paid'), read(folder, 'after')]).toEqual(['done', '77.10\n', '']);
    expect(lastRequest()).toContain('Do step 2 only');
  });

  it('hands over when a command ends differently, and offers the update once', async () => {
    const turns = [bash('echo x >> count'), bash('cp old out')];
    const name = await save(await stage.record('Copy it', turns, { workFolder: folderWith({ old: '' }) }));
    scene.api.script(bash('cp new out'), say('Copied'));
    const { id, end, folder, ofType } = await stage.replay(name, {
      useModel: true,
      workFolder: folderWith({ new: 'n' }),
    });
    expect([end.answer, read(folder, 'count'), read(folder, 'out')]).toEqual(['Copied', 'x\n', 'n']);
    expect(ofType('routine_mismatch')).toMatchObject([{ index: 1, found: 'exit status 1' }]);
    expect(lastRequest()).toMatch(/Copy it.*must not be repeated.*echo x >> count.*stopped at step 2/);
    const updated = await scene.core.routines.save((await scene.core.routines.updateFrom(id))!);
    expect(updated).toMatchObject({
      name,
      steps: [{ command: 'echo x >> count' }, { command: 'cp new out' }],
    });
    expect(await scene.core.routines.updateFrom(id)).toBeUndefined();
  });

  it('tells Claude what differed and what was left out, and so does the report', async () => {
    const { store, secrets } = scene.core;
    const workFolder = folderWith({ a: '' });
    const path = `${workFolder}/a`;
    const insert = { command: 'insert', path, insert_line: 1, insert_text: 'two' };
    writeFileSync(path, 'one\n');
    const turns = [
      bash('test -e ready || grep -q one a'),
      calls(tool('str_replace_based_edit_tool', insert)),
    ];
    const name = await save({ ...(await stage.record('Add a line', turns, { workFolder })), flags: [] });
    const { id } = await stage.replay(name, {
      workFolder: folderWith({ a: '<b>1</b>\n' }),
      waitSeconds: 0.01,
    });
    expect((await stage.resume(id, 'skip')).end.remedies).toEqual(['resume', 'skip']);

    const { options } = await store.summary(id);
    options.routine!.useModel = true;
    await store.append(id, [{ type: 'options_changed', options }]);
    scene.api.script(say('Nothing to add'));
    await stage.resume(id, 'Take over');
    expect(lastRequest()).toMatch(/1\. \(Not done.*stopped at step 2. Expected .*line 1 reads/);
    expect(lastRequest()).not.toContain('said: skip');

    const file = join(tempFolder(), 'report');
    await writeExport(store, await secrets.load(), { session: id, file, format: 'html', pictures: true });
    const report = readFileSync(file, 'utf8');
    expect(report).toMatch(
      /which took over.*Step 1 of the routine differed.*Found<\/strong> exit status 1.*left out step 1.*Step 2 of the routine differed.*Claude took over/s,
    );
    expect(report.match(/aria-label="The screen as (expected|found)"/g)).toHaveLength(4);
    expect(report).not.toContain('<b>');
  });

  it('leaves out an edit that was undone, and points out a command that ended badly', async () => {
    const { store, routines } = scene.core;
    const workFolder = tempFolder();
    await stage.record(
      'Write',
      [calls(tool('write_file', { path: `${workFolder}/a`, content: 'x' })), bash('false')],
      { workFolder },
    );
    const { id } = (await store.recentSessions())[0]!;
    await store.append(id, [{ type: 'edit_undone', step: 1 }]);
    const { steps, notes } = await routines.draftFrom(id);
    expect(steps.map((step) => stepWords(step).title)).toEqual(['Run “false”, expecting exit status 1']);
    expect(notes.join(' ')).toMatch(/undone.*Remove any that was a mistake/);
  });

  it('asks again for what was approved in the recording, and stops at a denial', async () => {
    const name = await saved('Tidy up', bash('rm -f keep'), bash('touch after'));
    const workFolder = folderWith({ keep: '' });
    const task = await stage.launch(name, { workFolder, approval: { mode: 'risky', kinds: {} } });
    task.run.controls.answer({ id: (await task.event('approval_requested')).id, decision: 'deny' });
    expect(await task.ended).toMatchObject({ status: 'failed', remedies: ['resume', 'skip'] });
    expect(['keep', 'after'].map((file) => existsSync(join(workFolder, file)))).toEqual([true, false]);
  });

  it('repeats nothing after a limit or a stop', async () => {
    const turns = [
      bash('echo 1 >> log'),
      bash('echo 2 >> log; test ! -e hold || sleep 300'),
      bash('echo 3 >> log'),
    ];
    const workFolder = folderWith({ hold: '' });
    const task = await stage.launch(await saved('Count', ...turns), { workFolder, maxSteps: 1, check: true });
    await task.event('paused');
    expect(read(workFolder, 'log')).toBe('1\n');
    await task.run.changeOptions({ maxSteps: 10 });
    task.run.controls.resume();
    await until(() => read(workFolder, 'log') === '1\n2\n');
    task.run.stop();
    expect((await task.ended).status).toBe('stopped');
    expect((await stage.resume(task.id)).end).toMatchObject({
      answer: expect.stringContaining('may or may not have taken effect'),
      remedies: ['repeat', 'skip'],
    });
    expect((await stage.resume(task.id, 'skip')).end).toMatchObject({
      status: 'done',
      answer: expect.stringMatching(/2 of 3 steps.*Left out: step 2/),
      check: { passed: false },
    });
    expect(read(workFolder, 'log')).toBe('1\n2\n3\n');
  });

  it('does not resume a command in a shell that has lost its folder', async () => {
    const task = await stage.launch(await saved('Go', bash('mkdir sub; cd sub'), bash('touch made')), {
      maxSteps: 1,
    });
    await task.event('paused');
    task.run.stop();
    await task.ended;
    expect((await stage.resume(task.id)).end).toMatchObject({
      answer: expect.stringContaining('the shell as the earlier commands left it'),
      remedies: ['skip'],
    });
    expect(existsSync(join(task.folder, 'made'))).toBe(false);
  });

  it('carries a secret only by name, through export and import', async () => {
    const { routines } = scene.core;
    const name = await saved('Store it', bash('echo {{secret:pin}} > pin'), bash('cat pin'));
    const path = join(tempFolder(), 'a.routine.json');
    await routines.exportFile(name, path);
    expect(readFileSync(path, 'utf8')).not.toContain(SECRET);
    await routines.remove(name);
    const draft = await routines.importFile(path);
    await expect(routines.get(name)).rejects.toThrow('There is no routine');
    const { folder } = await stage.replay(await save(draft));
    expect(read(folder, 'pin')).toBe(`${SECRET}\n`);
  });
});

describe('on the screen', () => {
  const rows = (...names: string[]) =>
    `<table>${names.map((name) => `<tr><td width=120>${name}<td><button onclick="report('${name}'); this.after('!')">Archive</button>`).join('')}</table>`;
  const dialog = (text: string, top = 0) =>
    `<div role=dialog style="margin-top:${top}px"><p>${text}</p><button onclick="report('${text}'); this.after('!')">OK</button></div>`;
  const canvas = (word: string, left: number) => `<canvas id=c width=600 height=80></canvas><script>
    const pen = c.getContext('2d'); pen.font = '20px sans-serif'; pen.fillText('${word}', ${left}, 46);
    c.onclick = (event) => { report(event.offsetX - ${left}); pen.fillText('!', 590, 76); };</script>`;
  let version = 0;
  let browser: { stop(): Promise<void> };

  async function show(html: string) {
    const own = ++version;
    scene.site.pages['/version'] = (_request, response) => void response.end(`${own}`);
    scene.site.pages['/'] = `<title>Shop</title>${html}<script>
      requestAnimationFrame(() => requestAnimationFrame(() => fetch('/drawn?${own}')));
      setInterval(async () => (await (await fetch('/version')).text()) !== '${own}' && location.reload(), 100);</script>`;
    browser ??= stage.display.launch('chromium', [
      ...chromiumFlags(scene.site),
      '--force-renderer-accessibility',
      '--kiosk',
      scene.site.url(),
    ]);
    await until(() => scene.site.visits.includes(`/drawn?${own}`));
    scene.site.reports.length = 0;
  }
  const reported = async () => (await until(() => scene.site.reports.length > 0)) && scene.site.reports;
  async function recorded(text: string, html: string, turn: any) {
    await show(html);
    const name = await saved(text, calls(computer('screenshot')), turn);
    await reported();
    return name;
  }
  async function refused(name: string, html: string) {
    await show(html);
    const { end, ofType } = await stage.replay(name, { waitSeconds: 0.5 });
    expect([end.status, ofType('step_proposed'), scene.site.reports]).toEqual(['failed', [], []]);
    return ofType('routine_mismatch')[0];
  }

  it('follows a button that has moved, but not into another dialog, nor when it is doubled or disabled', async () => {
    const name = await recorded(
      'Confirm',
      dialog('Keep the draft?'),
      stage.click('Chromium', 'push button', 'OK'),
    );
    await show(dialog('Keep the draft?', 300));
    expect((await stage.replay(name)).end.status).toBe('done');
    expect(await reported()).toEqual(['Keep the draft?']);
    const mismatch = await refused(name, dialog('Delete everything?'));
    expect(mismatch.expected).toContain('Keep the draft?');
    for (const { hash } of [mismatch.expectedPicture, mismatch.actualPicture])
      expect(await scene.core.store.blobs.get(hash)).toBeDefined();
    await refused(name, dialog('Keep the draft?').repeat(2));
    await refused(name, dialog('Keep the draft?').replace('<button', '<button disabled'));
  });

  it('tells a button from its twins by its row', async () => {
    const click = stage.click('Chromium', 'push button', 'Archive', { nth: 1 });
    const name = await recorded('Archive Globex', rows('Acme', 'Globex', 'Initech'), click);
    await show(rows('Globex', 'Initech', 'Acme'));
    await stage.replay(name);
    expect(await reported()).toEqual(['Globex']);
    await refused(name, rows('Initech'));
  });

  it('finds a drawn target by its appearance, down to one digit', async () => {
    const name = await recorded('Pay', canvas('Pay 120', 40), async () => {
      const [x, y] = await stage.spot('Chromium', 'canvas', '');
      return calls(computer('left_click', { coordinate: [x! - 230, y] }));
    });
    await show(canvas('Pay 120', 340));
    await stage.replay(name);
    expect(await reported()).toEqual([30]);
    await refused(name, canvas('Pay 720', 40));
  });

  it('types only where the focus was', async () => {
    const field = (label: string) => `<label>${label} <input autofocus oninput="report(value)"></label>`;
    const name = await recorded('Type x', field('Note'), async () => {
      await until(async () => (await stage.targets.focused(new AbortController().signal)).name === 'Note');
      return calls(computer('type', { text: 'x' }));
    });
    expect((await refused(name, field('Password'))).expected).toContain(
      'the keyboard focus on the field “Note”',
    );
    await browser.stop();
  });

  it('looks up a browser step’s ref afresh, and flags a choice of row', async () => {
    const { site, byRef } = scene;
    site.pages['/list'] = rows('Acme', 'Globex');
    const turns = [
      calls(tool('browser_navigate', { url: site.url('/list') }), tool('browser_get_content')),
      byRef('browser_click', /Globex \| \[(e\d+)/),
    ];
    const draft = await stage.record('Archive the newest', turns);
    expect(draft.flags).toMatchObject([{ kind: 'choice', text: 'Globex' }]);
    const name = await save(resolveFlag(draft, draft.flags[0]!.id, 'value'));
    await until(() => site.reports.includes('Globex'));
    site.reports.length = 0;
    site.pages['/list'] = rows('Initech', 'Initech 2', 'Globex');
    const missing = await stage.replay(name, { values: { row: 'Acme' }, waitSeconds: 0.3 });
    expect(missing.end.status).toBe('failed');
    await stage.replay(name, { values: { row: 'Initech' } });
    expect(await reported()).toEqual(['Initech']);
  });

  it('keeps the rows, tabs and lines of a session as routine files already have them', async () => {
    const workFolder = tempFolder();
    const { steps, notes } = await stage.record('Say Hello in the shop', mixedSession(scene, workFolder), {
      workFolder,
    });
    const facts = (all: any[]) => all.map(({ id, screen, target, url, ...rest }) => rest);
    expect([facts(steps), notes]).toEqual([facts(released.draft.steps), released.draft.notes]);
  });
});
