import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { waitForLock } from '../../../src/main/util/lock.ts';
import { sleep } from '../../../src/main/util/waiting.ts';
import { which } from '../../../src/main/util/which.ts';
import { calls, computer, held, say } from '../../support/api/index.ts';
import { until } from '../../support/display.ts';
import { withHarness } from '../../support/harness.ts';
import { sleepers, uniqueSeconds } from '../../support/programs.ts';
import { answerAll, bash, folderWith, onDesktop, reaching, results, waitFor } from './sandboxed.ts';

const h = withHarness();
const start = (workFolder: string) => h.start({ mode: 'risky', desktop: reaching(), workFolder });

test('Git commits beside a tracked credential file, and what it does not have stays hidden', async () => {
  const workFolder = folderWith({ '.npmrc': 'tracked', 'a.key': 'first', a: 'old' });
  const setUp = 'git init -q; git config user.name A; git config user.email a@example.test';
  const more = 'git add .; git commit -qm one; echo canary | tee .env >a.key';
  execFileSync('sh', ['-ec', `${setUp}; ${more}`], { cwd: workFolder });
  h.api.script(
    bash('echo new >a; git add a .np* && git commit -qm two && git status --short; grep -r canary .'),
    bash('grep -r tracked .'),
    say('Done'),
  );
  const task = await start(workFolder);
  expect((await answerAll(task, () => true)).map(({ step }) => step)).toEqual([undefined]);
  const [git, search] = results(task);
  expect(git).toContain('a.key: Permission denied');
  expect(git).not.toMatch(/npmrc|canary/);
  expect(search).toContain('.npmrc: Permission denied');
  expect(execFileSync('git', ['log', '--format=%s'], { cwd: workFolder }).toString()).toBe('two\none\n');
});

test.runIf(which('soffice'))(
  'LibreOffice converts a file in a confined shell',
  async () => {
    const workFolder = folderWith({ 't.csv': 'a,b' });
    h.api.script(bash('soffice --headless --convert-to xlsx t.csv'), say('Done'));
    const task = await start(workFolder);
    expect(await answerAll(task, () => false)).toEqual([]);
    expect(readdirSync(workFolder)).toEqual(['t.csv', 't.xlsx']);
    expect(results(task)[0]).not.toContain('CRITICAL');
  },
  120_000,
);

test('a script reaches its own socket in /tmp, and not a desktop program’s', async () => {
  const workFolder = folderWith({
    'listen.py': `import socket, sys, time
s = socket.socket(socket.AF_UNIX); s.bind(sys.argv[1]); s.listen(); open(sys.argv[1] + '-up', 'w'); time.sleep(90)`,
    'call.py': `import socket
for name in 'own', 'office': print(name, socket.socket(socket.AF_UNIX).connect_ex('/tmp/' + name) == 0)`,
  });
  const run = onDesktop(h.core);
  const listen = (name: string) =>
    `python3 ${workFolder}/listen.py /tmp/${name} >/dev/null 2>&1 & ${waitFor(`${name}-up`)}`;
  h.api.script(
    bash(listen('own')),
    () => run(listen('office')).then(() => bash('python3 call.py')),
    say('Done'),
  );
  const task = await start(workFolder);
  await answerAll(task, () => false);
  expect(results(task)[1]).toContain('own True\noffice False');
});

test.each([
  ['waits for the card if a script was left running', 'sh late.sh >/dev/null 2>&1 &', 'old'],
  ['is applied if the shell is idle', 'sh -c true', 'new\n'],
])('what is overwritten in a take-over %s', async (_, command, content) => {
  const workFolder = folderWith({ a: 'old', 'late.sh': `${waitFor('go')}; echo new >a; touch /tmp/done` });
  const run = onDesktop(h.core);
  const end = held(say('Done'));
  h.api.script(bash(command), end, say('Done'));
  const task = await start(workFolder);
  await end.reached;
  task.controls.pause('takeover', { cause: 'You took over.', fix: 'Hand back.' });
  await sleep(250);
  await run(`touch /tmp/go; ${content === 'old' ? waitFor('done') : `cd ${workFolder}; sh late.sh`}`);
  task.controls.resume();
  end.release();
  expect(await answerAll(task, () => false)).toHaveLength(content === 'old' ? 1 : 0);
  expect(readFileSync(join(workFolder, 'a'), 'utf8')).toBe(content);
});

test('Stop ends the task and its programs while its new files are still being applied', async () => {
  const [workFolder, seconds, end] = [folderWith({}), uniqueSeconds(), held(say('Done'))];
  h.api.script(bash(`touch made; sleep ${seconds} &`), end);
  const task = await start(workFolder);
  await end.reached;
  const settle = vi.spyOn(h.core.runner.get(task.id)!.desktop!.stage!, 'settle');
  const slow = await waitForLock(join(h.home, 'work-records', task.id, 'settling'));
  try {
    end.release();
    await until(() => settle.mock.calls.length > 0 && sleepers(seconds) === 1, 'the applying');
    task.run.stop();
    await until(() => sleepers(seconds) === 0, 'the end of the program');
    expect((await task.ended).status).toBe('stopped');
  } finally {
    slow.release();
  }
  const listed = await until(
    async () => (await h.core.store.events(task.id, { types: ['files_changed'] }))[0],
  );
  expect([listed.files.map(({ path }) => path), readdirSync(workFolder)]).toEqual([['made'], ['made']]);
});

test('deleting in PCManFM asks once, at the end of the turn', async () => {
  const workFolder = folderWith({ 'a.txt': 'old' });
  const run = onDesktop(h.core);
  const focused = (title: string) =>
    `until xdotool getactivewindow getwindowname | grep -q ${title}; do sleep 0.1; done`;
  const key = (text: string) => computer('key', { text });
  const readable = () =>
    until(
      async () => (await h.core.runner.get(task.id)!.desktop!.targets.focused(task.controls.signal)).readable,
    );
  const when =
    (script: string, ...keys: string[]) =>
    () =>
      run(script)
        .then(readable)
        .then(() => calls(...keys.map(key)));
  h.api.script(
    bash('pcmanfm . >/dev/null 2>&1 &'),
    when(focused(basename(workFolder)), 'ctrl+a', 'shift+Delete'),
    when(focused('Confirm'), 'Return'),
    () => run(`while [ -e ${workFolder}/a.txt ]; do sleep 0.1; done`).then(() => say('Done')),
  );
  const task = await start(workFolder);
  const cards = await answerAll(task, () => false);
  expect(cards.map(({ summary }) => summary)).toEqual(['Apply 1 change to your files']);
  expect(readdirSync(workFolder)).toEqual(['a.txt']);
});

test('`git clone` copies a repository that was already there', async () => {
  const workFolder = folderWith({ 'first/a': 'text' });
  const commit = 'git init -q; git add a; git -c user.name=T -c user.email=t@example.com commit -qm Start';
  execFileSync('sh', ['-ec', commit], { cwd: `${workFolder}/first` });
  h.api.script(bash('git clone -q first second && cat second/a'), say('Done'));
  const task = await start(workFolder);
  expect(await answerAll(task, () => false)).toEqual([]);
  expect(results(task)[0]).toMatch(/^text/);
});

test('`git mv` renames a folder that was already there, and a failed one loses nothing', async () => {
  const workFolder = folderWith({ 'old é/sub/a': 'text', 'kept/a': 'text', 'kept/.env': 'KEY=1' });
  execFileSync('sh', ['-ec', 'git init -q; git add old* kept/a'], { cwd: workFolder });
  h.api.script(bash('git mv old*/ new; git mv kept other; git ls-files'), say('Done'));
  const task = await start(workFolder);
  expect(await answerAll(task, () => false)).toEqual([]);
  expect(results(task)[0]).toContain('kept/a\nnew/sub/a');
  const files = execFileSync('sh', ['-c', 'find * -type f | sort | xargs'], { cwd: workFolder }).toString();
  expect(files).toBe('kept/.env kept/a new/sub/a\n');
});
