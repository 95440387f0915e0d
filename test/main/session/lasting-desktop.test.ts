import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deleteSessions } from '../../../src/main/history/deletion.ts';
import { restore } from '../../../src/main/history/staged-work.ts';
import { calls, say, tool } from '../../support/api/index.ts';
import { until } from '../../support/display.ts';
import { withHarness } from '../../support/harness.ts';
import { NAMED, never, sh } from '../sandbox/support.ts';
import { answerAll, bash, folderWith, onDesktop, reaching, results, site, waitFor } from './sandboxed.ts';

const h = withHarness();
const read = (...path: string[]) => readFileSync(join(...path), 'utf8');
const search = (query?: string) => calls(tool('search_earlier_tasks', { query }));
const rows = (cards: any[]) => cards.flatMap(({ changes }) => changes.rows.map(({ path }: any) => path));

/** A step may be a function, which acts on the desktop as one of its programs would. */
async function task(change: any, ...steps: any[]) {
  const { approves = false, ...options } = change;
  const desktop = () => h.core.runner.all()[0]!.desktop!;
  const own = steps.filter((step) => typeof step === 'function');
  h.api.script(...steps.filter((step) => !own.includes(step)), async () => {
    for (const step of own) await step((script: string) => sh(desktop(), script));
    return say('Done.');
  });
  const started = await h.start({ desktop: NAMED, mode: 'risky', ...options });
  const cards = await answerAll(started, () => approves);
  expect(await started.ended).toMatchObject({ status: 'done' });
  return { ...started, cards, folder: started.ofType('session_started')[0].workFolder as string };
}

test('what is written through a file that stays open is the change of the task that has the desktop', async () => {
  const workFolder = folderWith({ 'books/log': 'old\n' });
  const holder = 'mkfifo /tmp/in; (exec 3>>books/log 4<>/tmp/in; cd /; cat <&4 >&3) >/dev/null 2>&1 &';
  const append = (word: string) => async (run: any) => {
    await run(`echo ${word} >/tmp/in`);
    await until(async () => (await run('cat books/log')).out.includes(word), word);
  };
  await task({ workFolder }, (run: any) => run(holder));
  const second = await task({ workFolder, approves: true }, append('two'));
  const third = await task({ workFolder }, append('three'));
  expect([rows(second.cards), rows(third.cards)]).toEqual([['books/log'], ['books/log']]);
  const fourth = await task({ workFolder }, bash('cat books/log'));
  expect([fourth.cards, read(workFolder, 'books/log')]).toEqual([[], 'old\ntwo\n']);
  expect(results(fourth)[0]).not.toContain('three');
  // As LibreOffice saves when the folder has gone.
  await task({}, async (run: any) => {
    const saving = `mkdir -p ${workFolder}/books; echo lost >${workFolder}/books/log; find ${workFolder} -type f`;
    expect((await run(saving)).out).toBe('');
  });
});

test('a command that the person left in their own, unstaged view of a folder keeps a task from starting', async () => {
  const workFolder = folderWith({ letter: 'old' }, join(h.core.paths.work, 'desktop-Main'));
  const own = await h.core.desktops.private.acquire(NAMED, { workFolder } as any, never);
  // As vim does, it has a file open for writing.
  const editor = 'exec 3>.swap; mkfifo /tmp/quit; exec cat /tmp/quit';
  await sh(own, `xterm -e sh -c '${editor}' >/dev/null 2>&1 & until [ -e /tmp/quit ]; do sleep 0.1; done`);
  await own.release();
  const refused = await h.finish({ desktop: NAMED, mode: 'risky' });
  expect(JSON.stringify(refused.end)).toContain(
    `“cat” is running in a terminal on this desktop, in ${workFolder}`,
  );
  await sh(own, ': >/tmp/quit; while pgrep -x xterm; do sleep 0.1; done');
  expect(rows((await task({}, bash(`rm ${workFolder}/letter`))).cards)).toEqual([join(workFolder, 'letter')]);
});

test('what a rule blocks is hidden from a running program as a folder comes, goes and comes again', async () => {
  const workFolder = folderWith({ 'a/tax/s.txt': 'canary', 'move.sh': 'mv a b; cat /tmp/read' });
  for (const path of [join(workFolder, 'a/tax'), '~/diary'])
    await h.core.rules.add({ decision: 'block', match: { type: 'path', path } });
  folderWith({ diary: 'canary\n' }, join(h.core.paths.data, 'desktops/named/Main'));
  const reader = `cd /; while :; do for file in ${workFolder}/a/tax/s.txt ~/diary; do
    read -r line <$file; [ "$line" ] && echo $line >/tmp/read; done; done >/dev/null 2>&1 &`;
  await task({}, bash('true'), (run: any) => run(`test -e ~/diary && echo began >/tmp/read; ${reader}`));
  await task({ workFolder }, bash('true'));
  await task({});
  const [told] = results(await task({ workFolder }, bash('sh move.sh')));
  expect(told).toMatch(/busy.*began/s);
});

test('with its last session deleted, the home is read-only until a command left in a terminal has ended', async () => {
  const home = folderWith({ letter: 'old' }, join(h.core.paths.data, 'desktops/named/Main'));
  const command = 'mkfifo /tmp/go; cat /tmp/go; echo new >~/letter';
  const run = onDesktop(h.core);
  const { id } = await task({}, () => run(`xterm -e sh -c '${command}' >/dev/null 2>&1 & ${waitFor('go')}`));
  await deleteSessions(h.core, [id]);
  // The third mount is the view that programs get.
  await run(
    'until mounts=$(findmnt -no fstype ~); [ $(echo "$mounts" | grep -vc overlay) = 3 ]; do sleep 0.05; done',
  );
  await run(': >/tmp/go; while pgrep -x xterm; do sleep 0.05; done');
  await run('until touch ~/note; do sleep 0.05; done');
  expect([read(home, 'letter'), read(home, 'note')]).toEqual(['old', '']);
});

test('a change to an earlier task’s file is staged, asks once, and can be undone', async () => {
  const { folder } = await task({}, bash('echo one >letter'));
  const letter = join(folder, 'letter');
  const denied = await task({}, bash(`echo two >${letter}`));
  expect([rows(denied.cards), read(letter)]).toEqual([[letter], 'one\n']);
  const saving = calls(
    tool('bash', { command: `echo three >>${letter}` }),
    tool('window', { action: 'list' }),
  );
  const approved = await task({ approves: true }, saving);
  expect(h.api.requests.at(-1)!.results.at(-1)!.text).toContain(
    `Written in "${folder}": "letter" (10 bytes).`,
  );
  expect([rows(approved.cards), read(letter)]).toEqual([[letter], 'one\nthree\n']);
  await restore(h.core, approved.ofType('session_started')[0].session);
  expect(read(letter)).toBe('one\n');
}, 120_000);

test('a stricter network cuts an open connection, and a wider one is there at once', async () => {
  let closed = false;
  const first = await site({
    '/slow': (_request, response) => response.on('close', () => (closed = true)).write('.'),
  });
  const second = await site();
  const fetching = `cd /; curl -s ${first.url('/slow')} >/dev/null 2>&1 &`;
  await task(
    { desktop: { ...reaching({ host: `127.0.0.1:${first.port}` }), name: 'Main' }, mode: 'never' },
    async (run: any) => {
      await run(fetching);
      await until(() => first.visits.length, 'the request');
    },
  );
  expect(closed).toBe(false);
  const next = await task(
    { desktop: { ...reaching(second), name: 'Main' }, approves: true },
    bash(`curl -sS http://${second.host}/`),
    bash(`curl -sS ${first.url()}`),
  );
  await until(() => closed, 'the cut');
  expect(results(next)).toEqual([expect.stringContaining('page'), expect.stringContaining('connect')]);
  expect(first.visits).toHaveLength(1);
});

test('earlier tasks can be searched and their files read, but no chosen folder and nothing of another desktop’s', async () => {
  const chosen = folderWith({});
  const made = await task(
    { text: 'Fetch the figures', approves: true },
    bash('echo figures >report.csv; echo canary | tee private.txt >.env'),
  );
  await task({ text: 'Write a report', workFolder: chosen }, bash('echo canary >report.txt'));
  const other = await task(
    { text: 'A report elsewhere', desktop: { ...NAMED, name: 'Other' } },
    bash('echo canary >report'),
  );
  await h.core.rules.add({
    decision: 'block',
    match: { type: 'path', path: `${h.core.paths.work}/**/private.txt` },
  } as any);
  await h.restart();

  const reading = `cd ${made.folder}; cat report.csv; touch report.csv; cat .e* p*`;
  const workFolder = folderWith({ 'read.sh': reading });
  const [found, text] = results(
    await task({ workFolder }, search('report'), bash('sh read.sh'), async (run: any) => {
      expect((await run(`ls -d ${made.folder} ${chosen} ${other.folder}`)).out).toBe(made.folder);
    }),
  );
  expect(found).toContain(join(made.folder, 'report.csv'));
  expect(found).toMatch(/Write a report.*out of reach.*Fetch the figures/s);
  expect(found).not.toMatch(/elsewhere|report.txt/);
  expect(text).toMatch(/figures.*Read-only/s);
  expect(text).not.toContain('canary');

  await h.core.desktops.private.remove('Main');
  expect(results(await task({}, search()))).toEqual(['This desktop has had no other task.']);
}, 120_000);
