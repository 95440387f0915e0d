import { execFileSync } from 'node:child_process';
import { chownSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { undoStep } from '../../../src/main/app/desktops/undo.ts';
import { addFiles } from '../../../src/main/app/desktops/work-files.ts';
import { openCore } from '../../../src/main/core.ts';
import { expiredSessions } from '../../../src/main/history/retention.ts';
import { restore, reviewStaged } from '../../../src/main/history/staged-work.ts';
import { sleep } from '../../../src/main/util/waiting.ts';
import { calls, computer, held, say, tool } from '../../support/api/index.ts';
import { until } from '../../support/display.ts';
import { pdfOf, textAt } from '../../support/documents.ts';
import { withHarness } from '../../support/harness.ts';
import { tempFolder } from '../../support/temp.ts';
import { OFFLINE, only, outside, sh } from '../sandbox/support.ts';

const h = withHarness();
const bash = (command: string) => tool('bash', { command });
const contents = (cwd: string) =>
  execFileSync('sh', ['-c', 'grep -rH . * | sort | xargs'], { cwd }).toString().trim();
const desktopOf = (id: string) => h.core.runner.get(id)!.desktop!;
const paths = (card: any) => card.changes.rows.map(({ change, path }: any) => `${change} ${path}`);
const needsYou = async () => (await h.core.store.unsettledSessions()).map(({ unapplied }) => unapplied);

function folderWith(...names: string[]) {
  const folder = tempFolder();
  for (const name of names) writeFileSync(join(folder, name), 'old\n');
  return folder;
}

test('one card ends the turn, the person keeps some, and Claude learns which', async () => {
  const workFolder = folderWith('a', 'b', 'c');
  const write = tool('write_file', { path: `${workFolder}/a`, content: 'new\n' });
  h.api.script(
    calls(write, bash('rm b; sed -i s/old/new/ c; echo made >d; cat a')),
    say('Done.'),
    say('Seen.'),
  );
  const task = await h.start({ desktop: only('example.test'), mode: 'risky', workFolder });
  const card = await task.event('approval_requested');
  expect([card.step, paths(card)]).toEqual([undefined, ['changed a', 'deleted b', 'changed c']]);
  expect(card.changes.rows[0].diff).toContain('-old\n+new');
  expect(contents(workFolder)).toBe('a:old b:old c:old d:made');
  expect(() => task.controls.answer({ id: card.id, decision: 'approve', keep: ['x'] })).toThrow('no change');
  task.controls.answer({ id: card.id, decision: 'approve', keep: [card.changes.rows[2].id] });
  expect((await task.ended).status).toBe('done');
  expect([contents(workFolder), await needsYou()]).toEqual(['a:old b:old c:new d:made', [2]]);
  expect(await expiredSessions(h.core.store, -1)).toEqual([]);
  await expect(undoStep(h.core, task.id, 1)).rejects.toThrow('has not been applied');

  await reviewStaged(h.core, task.id, ({ path }) => (path === 'b' ? 'discard' : undefined));
  const next = await h.resume(task.id, 'Go on');
  const again = await next.event('approval_requested');
  expect(h.api.requests[2]!.userText).toMatch(
    /applied your changes to "c".*not applied your changes to "a", "b".*discarded your changes to "b"/s,
  );
  expect([paths(again), (await sh(desktopOf(task.id), 'cat a b')).out]).toEqual([['changed a'], 'new\nold']);
  next.controls.answer({ id: again.id, decision: 'approve' });
  await next.ended;
  expect([contents(workFolder), await needsYou()]).toEqual(['a:new b:old c:new d:made', []]);
  await restore(h.core, task.id);
  expect(contents(workFolder)).toBe('a:old b:old c:old');
});

test('a changed document shows how its text differs, and its first page', async () => {
  const workFolder = tempFolder();
  writeFileSync(join(workFolder, 'bill.pdf'), pdfOf([textAt(50, 700, 'Total 100')]));
  h.api.script(calls(bash("sed -i 's/Total 100/Total 900/' bill.pdf")), say('Done.'));
  const task = await h.start({ desktop: OFFLINE, mode: 'risky', workFolder });
  const card = await task.event('approval_requested');
  expect(card.changes.rows[0].diff).toContain('-Total 100\n+Total 900');
  expect(card.changes.rows[0].staged.picture).toBeDefined();
  task.run.stop();
  await task.ended;
});

test('words that come while the card waits reach Claude, and a file that may always be changed is not on it', async () => {
  const workFolder = folderWith('a', 'b');
  const match = { type: 'path', path: join(workFolder, 'b') } as const;
  await h.core.rules.add({ decision: 'allow', match, risks: ['overwrites'] });
  h.api.script(calls(bash('echo new | tee a b')), say('Done.'), calls(bash('echo old >a')), say('Put back.'));
  const task = await h.start({ desktop: OFFLINE, mode: 'risky', workFolder });
  const card = await task.event('approval_requested');
  expect([paths(card), card.changes.answer]).toEqual([['changed a'], 'Done.']);
  task.controls.tell('Leave a alone');
  task.controls.answer({ id: card.id, decision: 'deny' });
  expect((await task.ended).answer).toBe('Put back.');
  expect(h.api.requests[2]!.userText.match(/Leave a alone|have not applied/g)).toHaveLength(2);
  expect([contents(workFolder), await needsYou()]).toEqual(['a:old b:new', []]);
});

test('a follow-up in another process takes the staged files over from an idle desktop', async () => {
  const workFolder = folderWith('a');
  h.api.script(calls(bash('echo new >a')), say('Done.'), calls(bash('echo more >>a')), say('Done.'));
  const task = await h.start({ desktop: OFFLINE, mode: 'risky', workFolder });
  task.controls.answer({ id: (await task.event('approval_requested')).id, decision: 'deny' });
  await task.ended;
  const first = h.core;
  onTestFinished(() => first.close());
  h.core = await openCore({ env: { DESKHAND_HOME: h.home, ...h.api.env } });
  await (await h.resume(task.id, 'More', { approval: { mode: 'never', kinds: {} } })).ended;
  expect([contents(workFolder), first.desktops.private.list()]).toEqual(['a:more a:new', []]);
});

test('a script runs unasked with the network on or off, and its deletion waits', async () => {
  const workFolder = folderWith('a');
  for (const desktop of [only('example.test'), OFFLINE]) {
    h.api.script(calls(bash(`perl -e 'unlink "a"'`)), say('Done.'));
    const task = await h.start({ desktop, mode: 'risky', workFolder });
    expect((await task.event('approval_requested')).step).toBeUndefined();
    task.run.stop();
    await task.ended;
  }
  expect([contents(workFolder), await needsYou()]).toEqual(['a:old', [1, 1]]);
});

test('“Never” applies all but a conflict, and a file that is dropped meanwhile is seen', async () => {
  const [workFolder, mine] = [folderWith('a', 'b'), folderWith('late', 'made')];
  const next = held(calls(bash('cat late made "made (2)"')));
  h.api.script(calls(bash('cat late; echo new | tee a b made')), next, say('Done.'));
  const task = await h.start({ desktop: OFFLINE, workFolder });
  await next.reached;
  writeFileSync(join(workFolder, 'b'), 'mine');
  await addFiles(h.core, task.id, [join(mine, 'late'), join(mine, 'made')]);
  next.release();
  await task.ended;
  expect(task.ofType('step_finished')[1].view.output.trim()).toBe('old\nnew\nold');
  expect([task.ofType('approval_requested'), await needsYou()]).toEqual([[], [1]]);
  expect(contents(workFolder)).toBe('a:new b:mine late:old made (2):old made:new');
});

test('Ctrl+S in Mousepad asks nothing, and what the person saves there in a take-over is applied', async () => {
  const workFolder = folderWith('a.txt', 'b.txt');
  const xdotool = (...args: string[]) => outside(desktopOf(task.id), 'xdotool', ...args);
  const opened = (name: string) =>
    xdotool('search', '--sync', '--onlyvisible', '--name', name, 'windowactivate', '--sync');
  const saved = (name: string, text: string) =>
    until(async () => (await sh(desktopOf(task.id), `cat ${name}`)).out.includes(text));
  h.api.script(
    calls(bash('mousepad a.txt >/dev/null 2>&1 &')),
    () =>
      opened('a.txt').then(() =>
        calls(
          computer('wait', { duration: 1 }),
          computer('type', { text: 'task' }),
          computer('key', { text: 'ctrl+s' }),
        ),
      ),
    () => saved('a.txt', 'task').then(() => say('Done.')),
  );
  const task = await h.start({ desktop: OFFLINE, mode: 'risky', workFolder });
  await until(() => task.ofType('approval_requested')[0], 'the card', 60_000);
  expect(paths(task.ofType('approval_requested')[0])).toEqual(['changed a.txt']);

  task.controls.pause('takeover', { cause: 'You took over.', fix: 'Hand back.' });
  await sleep(250);
  await desktopOf(task.id).programs!.spawn(['mousepad', 'b.txt']);
  await opened('b.txt');
  await xdotool('type', 'mine');
  await xdotool('key', 'ctrl+s');
  await saved('b.txt', 'mine');
  task.controls.resume();
  const card = await task.event('approval_requested', 1);
  task.controls.answer({ id: card.id, decision: 'deny' });
  await task.ended;
  expect([paths(card), contents(workFolder)]).toEqual([['changed a.txt'], 'a.txt:old b.txt:mineold']);
}, 120_000);

test('between two turns, what the person saves is applied, and what they delete needs them', async () => {
  const workFolder = folderWith('a', 'b');
  const end = held(say('Done.'));
  h.api.script(end);
  const task = await h.start({ desktop: OFFLINE, mode: 'risky', workFolder });
  await end.reached;
  const desktop = desktopOf(task.id);
  end.release();
  await task.ended;
  const letGo = h.core.desktops.private.holdForPerson(`throwaway:${task.id}`);
  await sleep(250);
  await sh(desktop, 'echo mine >a; rm b');
  letGo();
  await expect.poll(needsYou).toEqual([1]);
  expect(contents(workFolder)).toBe('a:mine b:old');
});

test('what a terminal’s command overwrites in a take-over waits, and a save after Stop is still the person’s', async () => {
  const workFolder = folderWith('a');
  h.api.script(
    calls(bash('echo task >made'), computer('wait', { duration: 30 })),
    calls(bash('echo again >made')),
    say('Done.'),
  );
  const task = await h.start({ desktop: OFFLINE, mode: 'risky', workFolder });
  await task.event('step_started', 1);
  const desktop = desktopOf(task.id);
  const late = 'mkfifo /tmp/go; cat /tmp/go >a';
  await sh(desktop, `xterm -e sh -c '${late}' >/dev/null 2>&1 & until [ -e /tmp/go ]; do sleep 0.1; done`);
  task.controls.pause('takeover', { cause: 'You took over.', fix: 'Hand back.' });
  const letGo = h.core.desktops.private.holdForPerson(`throwaway:${task.id}`);
  // In its turn, this waits until the take-over has been noted.
  await desktop.stage!.settle();
  await sleep(250);
  await sh(desktop, 'echo task >/tmp/go; while pgrep -x xterm; do sleep 0.1; done');
  task.run.stop();
  await task.ended;
  await sleep(250);
  await sh(desktop, 'echo mine >made');
  letGo();
  const next = await h.resume(task.id, 'Go on');
  expect(paths(await next.event('approval_requested'))).toEqual(['changed a', 'changed made']);
  expect(contents(workFolder)).toBe('a:old made:mine');
});

test('looking at a session does not bring back its empty default folder', async () => {
  h.api.script(say('Done.'));
  const { id } = await h.finish({ desktop: OFFLINE });
  await h.restart();
  await reviewStaged(h.core, id);
  expect(readdirSync(h.core.paths.work)).toEqual([]);
});

test('a named desktop’s documents are staged, and its programs’ settings are not', async () => {
  const desktop = { ...OFFLINE, name: 'Main' };
  const home = join(h.home, 'desktops/named/Main');
  h.api.script(
    calls(bash('mkdir -p ~/.cache; echo old | tee ~/letter ~/.cache/setting ~/.history')),
    say('Done.'),
  );
  await h.finish({ desktop, mode: 'risky' });
  h.api.script(calls(bash('rm ~/letter; echo new | tee ~/.cache/setting ~/.history')), say('Done.'));
  const task = await h.start({ desktop, mode: 'risky' });
  const card = await task.event('approval_requested');
  const state = () =>
    execFileSync('sh', ['-c', 'cat letter .cache/setting .history 2>&- | xargs'], { cwd: home })
      .toString()
      .trim();
  expect([paths(card), state()]).toEqual([['deleted ~/letter'], 'old new new']);
  task.controls.answer({ id: card.id, decision: 'approve' });
  await task.ended;
  expect(state()).toBe('new new');
  await restore(h.core, task.id);
  expect(state()).toBe('old new new');
});

test.runIf(process.getuid?.() === 0)(
  'where the folder cannot be staged, Deskhand says so and asks beforehand',
  async () => {
    const workFolder = folderWith('a');
    chownSync(workFolder, 0, 4242);
    h.api.script(calls(bash('rm a')), say('Done.'));
    const task = await h.start({ desktop: OFFLINE, mode: 'risky', workFolder });
    const card = await task.event('approval_requested');
    expect([card.step, task.ofType('notice')[0].text]).toEqual([
      1,
      expect.stringContaining('cannot be staged'),
    ]);
    task.controls.answer({ id: card.id, decision: 'approve' });
    await task.ended;
    await restore(h.core, task.id);
    expect(contents(workFolder)).toBe('a:old');
  },
);
