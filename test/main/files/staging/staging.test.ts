import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { type Choice, settle } from '../../../../src/main/files/staging/settle.ts';
import {
  changedFiles,
  prepareWorkFolder,
  restoreWorkFolder,
} from '../../../../src/main/files/work/work-folder.ts';
import { createSecretSet } from '../../../../src/main/secrets/secret-set.ts';
import { sleep } from '../../../../src/main/util/waiting.ts';
import { tempFolder } from '../../../support/temp.ts';
import { type StagedFolders, stageFolders } from './mounted.ts';

const LIST = `find . -mindepth 1 -type f -printf '%P %m ' -exec cat {} \\; -printf '\\n' -o -printf '%P %y %m %l\\n' | grep . | sort`;
const GIT = 'git -c user.name=A -c user.email=a@example.test';

function sh(folder: string, script: string, prefix: string[] = []) {
  const [program, ...args] = [...prefix, 'bash', '-c', `cd "$0" || exit; ${script}`, folder];
  return spawnSync(program!, args, { encoding: 'latin1', env: { PATH: '/usr/bin:/bin' } }).stdout.trim();
}

/** A real overlay over a folder that `script` fills. */
async function setUp(script: string, secrets = createSecretSet()) {
  const folder = join(tempFolder(), 'a, b:c\\d');
  execFileSync('mkdir', [folder]);
  sh(folder, script);
  const paths = { data: tempFolder(), work: tempFolder() };
  const staging = { paths, session: 's', secrets };
  await prepareWorkFolder({ ...staging, task: '', chosen: folder });
  let folders: StagedFolders | undefined;
  async function close() {
    await folders?.close();
    folders = undefined;
  }
  /** As a desktop does at the start of a turn. */
  async function turn() {
    if (await folders?.resume()) return;
    await close();
    folders = await stageFolders(staging);
  }
  onTestFinished(close);
  await turn();
  return {
    paths,
    staging,
    folder,
    close,
    turn,
    stage: () => folders!.stage,
    task: (script: string) => sh(folder, script, folders!.enter),
    person: (script: string) => sh(folder, script),
    waiting: async (choose?: Choice) =>
      (await settle(staging, choose)).waiting
        .map(({ path, changes, conflict, fault }) =>
          [path, changes.find(({ concern }) => concern)?.concern, conflict && 'conflict', fault]
            .filter(Boolean)
            .join(' '),
        )
        .sort(),
  };
}

const all = () => 'apply' as const;
const none = () => 'discard' as const;

test('whatever is done and answered, the task sees a plain folder, and nothing is lost unasked', {
  timeout: 180_000,
}, async () => {
  const path = fc.constantFrom('a', 'b', 'n', 'd', 'd/a', 'd/n', 'd/e', 'd/e/a', 'n/a', 'empty');
  const command = fc.oneof(
    fc.tuple(path, fc.nat(99)).map(([to, text]) => `printf t${text} >${to}`),
    path.map((to) => `printf + >>${to}`),
    path.map((to) => `rm -rf ${to}`),
    path.map((to) => `mkdir -p ${to}`),
    path.map((to) => `rm -rf ${to}; mkdir ${to}`),
    path.map((to) => `chmod 700 ${to}`),
    path.map((to) => `ln -sfT missing/x ${to}`),
    fc.tuple(path, path).map(([from, to]) => `[ -e ${to} -a -d ${from} ] || mv -T ${from} ${to}`),
    fc.tuple(path, path).map(([from, to]) => `cp -PT ${from} ${to}`),
  );
  const turn = fc.record({
    commands: fc.array(command, { minLength: 1, maxLength: 5 }),
    answer: fc.constantFrom('all', 'deny', 'deny', 'some', 'discard some'),
    restart: fc.boolean(),
  });
  const property = fc.asyncProperty(fc.array(turn, { minLength: 1, maxLength: 3 }), async (turns) => {
    const start = 'mkdir -p d/e empty; printf P1 >a; printf P2 >b; printf P3 >d/a; printf P4 >d/e/a';
    const it = await setUp(start);
    let plain = tempFolder();
    sh(plain, start);
    const first = it.person(LIST);
    let agreed = false;
    for (const { commands, answer, restart } of turns) {
      const before = it.person(LIST);
      for (const run of [it.task, (script: string) => sh(plain, script)]) run(commands.join('; '));
      expect(it.person(LIST)).toBe(before);
      const listed = await it.waiting();
      if (!agreed)
        for (const text of ['P1', 'P2', 'P3', 'P4'])
          expect(it.person(LIST)).toMatch(new RegExp(` 644 ${text}$`, 'm'));
      expect(await it.waiting()).toEqual(listed);
      let count = 0;
      const every = (action: 'apply' | 'discard') => () => (count++ % 2 ? undefined : action);
      const left = await it.waiting(
        { all, deny: undefined, some: every('apply'), 'discard some': every('discard') }[answer],
      );
      agreed ||= answer === 'all' || answer === 'some';
      if (answer === 'all') expect([left, it.person(LIST)]).toEqual([[], sh(plain, LIST)]);
      if (restart) await it.close();
      await it.turn();
      if (answer === 'discard some') {
        expect((await it.waiting()).length).toBe(left.length);
        plain = tempFolder();
        it.task(`cp -a . ${plain}`);
      }
      expect(it.task(LIST)).toBe(sh(plain, LIST));
    }
    await it.close();
    expect([await it.waiting(all), it.person(LIST)]).toEqual([[], sh(plain, LIST)]);
    await restoreWorkFolder(it.paths, 's');
    expect(it.person(LIST)).toBe(first);
  });
  await fc.assert(property, {
    seed: Number(process.env.SEED ?? 15),
    numRuns: Number(process.env.RUNS ?? 12),
  });
});

test('new files, the task’s own and plain moves need no answer', async () => {
  const it = await setUp(
    `mkdir -p d/empty; echo 1 >d/a; : >d/none; echo 2 >$'caf\\xe9'; echo 3 >.env; echo 4 >same`,
  );
  it.task(`mv d e; mv $'caf\\xe9' $'th\\xe9\\n'; mv .env e/; echo new >made; chmod +x made; touch same`);
  expect([await it.waiting(), it.person(LIST)]).toEqual([[], it.task(LIST)]);
  await it.turn();
  it.task('echo more >>made');
  expect([await it.waiting(), it.person('cat made')]).toEqual([[], 'new\nmore']);
  it.person('echo mine >>made');
  await it.turn();
  expect(it.task('cat made; rm made e/a')).toBe('new\nmore\nmine');
  expect(await it.waiting()).toEqual(['e/a loses', 'made loses']);
});

test('what would run or grant access later waits even when it is new', async () => {
  const it = await setUp('echo 1 >plain; echo 2 >moved');
  it.task(`git init -q r; git init -q s; git -C s config core.fsmonitor ./x; echo x >r/.git/hooks/pre-commit
    echo x >.envrc; echo x >id_ed25519; echo x >open; chmod 666 open plain; ln -s /etc/passwd out; mv moved x.desktop`);
  expect(await it.waiting()).toEqual([
    '.envrc runs',
    'id_ed25519 runs',
    'open permissions',
    'out runs',
    'plain permissions',
    'r/.git/hooks/pre-commit runs',
    's/.git/config runs',
    'x.desktop runs',
  ]);
  expect(it.person('ls')).toBe('moved\nplain\nr\ns');
});

test('a repository’s records go together, and looking at it asks nothing', async () => {
  const it = await setUp(`git init -q; echo 1 >a; git add a; ${GIT} commit -qm one; touch a`);
  it.task('git status');
  expect(await it.waiting()).toEqual([]);
  it.task(`echo 2 >a; ${GIT} commit -qam two; git gc -q`);
  expect(await it.waiting()).toEqual(['.git loses', 'a loses']);
  const state = 'git fsck 2>&1; git status -s; git log --format=%s';
  expect(it.person(state)).toBe('one');
  expect([await it.waiting(all), it.person(state)]).toEqual([[], 'two\none']);
});

test.each([
  ['git checkout -qb topic', []],
  [`echo 1 >b; git add b; ${GIT} commit -qm three`, []],
  [`echo 2 >a; ${GIT} commit -qam three`, ['.git loses', 'a loses']],
  [`${GIT} commit -q --amend --allow-empty -m other`, ['.git loses']],
  ['git reset -q --soft HEAD~', ['.git loses']],
  ['git branch -qD old', ['.git loses']],
  ['git tag v2', []],
  ['git tag -f v1 >/dev/null', ['.git loses']],
  ['git rev-parse old >.git/refs/heads/main', ['.git loses']],
])('in a repository, %s leaves %j waiting', async (script, waiting) => {
  const first = `git init -qb main; echo 1 >a; git add a; ${GIT} commit -qm one; git tag v1; git pack-refs; git branch old`;
  const it = await setUp(`${first}; ${GIT} commit -q --allow-empty -m two`);
  const state = 'git fsck --no-dangling 2>&1; git --no-optional-locks status -sb; git log --format=%s';
  const [before, after] = [it.person(state), it.task(`${script}; ${state}`)];
  expect([await it.waiting(), it.person(state)]).toEqual([waiting, waiting.length > 0 ? before : after]);
});

test.each([
  ['echo 3 >a', 'git add a', ['.git loses']],
  ['echo 3 >a', `${GIT} commit -qam two`, ['.git loses']],
  ['rm a', 'git reset -q -- a', ['.git loses']],
  ['rm a', 'git checkout -q HEAD -- a', ['.git loses']],
  ['echo 3 >a', `echo 1 >b; git add b; ${GIT} commit -qm two`, []],
  ['git reset -q', 'git add a', []],
  ['true', 'git reset -q -- a', []],
])('with a change in the index and then %s, %s leaves %j waiting', async (then, script, waiting) => {
  const it = await setUp(
    `git init -q; echo 1 >a; git add a; ${GIT} commit -qm one; echo 2 >a; git add a; ${then}`,
  );
  it.task('git status; git update-index --force-write-index');
  expect(await it.waiting()).toEqual([]);
  await it.turn();
  it.task(script);
  expect(await it.waiting()).toEqual(waiting);
  if (waiting.length > 0) expect(it.person('git show :a')).toBe('2');
});

test('a database goes together with its log, which can delete rows though it is a new file', async () => {
  // It ends without closing the database, which leaves the files as a program that is still running has them.
  const sql = (statement: string, end = 'os._exit(0)') =>
    `python3 -uc "import os, sqlite3; db = sqlite3.connect('a.db'); print(db.executescript('${statement}').execute('select count(*) from t').fetchone()[0]); ${end}"`;
  const count = sql('', 'db.close()');
  const it = await setUp(
    sql('pragma journal_mode=wal; create table t(a); insert into t values (1)', 'db.close()'),
  );
  it.task(sql(''));
  expect(await it.waiting()).toEqual([]);
  expect(it.task(sql('delete from t'))).toBe('0');
  expect([await it.waiting(), it.person(`cp -r . ../copy; cd ../copy; ${count}`)]).toEqual([
    ['a.db loses'],
    '1',
  ]);
  expect([await it.waiting(all), it.person(count)]).toEqual([[], '0']);

  await it.turn();
  it.task(sql('insert into t values (2)'));
  await sleep(20);
  it.person(sql('insert into t values (3), (4)', 'db.close()'));
  expect([await it.waiting(), it.person(count)]).toEqual([['a.db loses conflict'], '2']);
});

test('what the person changes meanwhile is a conflict, and stays one', async () => {
  const it = await setUp('mkdir d; echo 1 | tee a b c d/a');
  it.task('echo task | tee a b new; rm -r c d');
  await sleep(20);
  it.person('echo mine | tee a c new d/new');
  const listed = [
    'a loses conflict',
    'b loses',
    'c loses conflict',
    'd/a loses',
    'd/new loses conflict',
    'new loses conflict',
  ];
  expect(await it.waiting()).toEqual(listed);
  await it.close();
  await it.turn();
  expect(await it.waiting()).toEqual(listed);
  await it.waiting(({ conflict }) => (conflict ? 'discard' : 'apply'));
  await it.turn();
  expect(it.task('grep -r . | sort')).toBe('a:mine\nb:task\nc:mine\nd/new:mine\nnew:mine');
  expect(it.person(LIST)).toBe(it.task(LIST));
});

test('an answer holds only for the version that was shown', async () => {
  const it = await setUp('echo 1 >a');
  it.task('echo 2 >a');
  const [shown] = (await settle(it.staging)).waiting;
  it.task('echo 3 >a');
  expect(await it.waiting(({ id }) => (id === shown!.id ? 'apply' : undefined))).toEqual(['a loses']);
  expect(it.person('cat a')).toBe('1');
});

test('a follow-up sees what the person has done since, and none of it counts as the task’s', async () => {
  const it = await setUp('echo 1 | tee read gone');
  it.task('cat read later; rm gone; mkdir made');
  await it.waiting(all);
  it.person('echo 2 >new; mv new read; echo 2 | tee later');
  await it.turn();
  expect(it.task('cat read later')).toBe('2\n2');
  it.person('echo 3 | tee gone made/mine');
  expect(await it.waiting(all)).toEqual([]);
  await it.turn();
  expect(it.task('cat gone made/mine')).toBe('3\n3');
});

test('applying and undoing keep ACLs and attributes', async () => {
  const it =
    await setUp(`mkdir d; echo 1 | tee a b c d/a; setfacl -m u:4242:rw a c d d/a; setfacl -dm u:4243:r .
    setfattr -n user.tag -v red a c d/a`);
  const rights = (paths: string) => it.person(`getfacl -cn ${paths}; getfattr -d ${paths} | grep -v '^#'`);
  const [before, staying] = [rights('a b c d d/a'), rights('a b d d/a')];
  it.task('echo 2 >n; chmod --reference=a n; mv n a; echo 2 >>b; rm c; mv d e');
  expect([await it.waiting(all), it.person('cat a')]).toEqual([[], '2']);
  expect(rights('a b e e/a')).toBe(staying);
  await restoreWorkFolder(it.paths, 's');
  expect([rights('a b c d d/a'), it.person('cat a b c d/a; ls')]).toEqual([before, '1\n1\n1\n1\na\nb\nc\nd']);
});

test('a crash between applying and noting it loses nothing', async () => {
  const it = await setUp('echo 1 | tee a b c');
  it.task('echo 2 | tee a b; rm c');
  await it.waiting();
  const ledger = join(it.paths.data, 'work-records/s/staged.json');
  cpSync(ledger, `${ledger}.before`);
  await it.waiting(({ path }) => (path === 'b' ? undefined : 'apply'));
  cpSync(`${ledger}.before`, ledger);
  expect([await it.waiting(), await it.waiting(all), it.person('cat *')]).toEqual([['b loses'], [], '2\n2']);
  await restoreWorkFolder(it.paths, 's');
  expect(it.person('cat *')).toBe('1\n1\n1');
});

test('what the person saves on the desktop is applied, or set aside if they discard it', async () => {
  const it = await setUp('echo 1 | tee a b c');
  it.task('echo task >b');
  const leave = it.stage().visit();
  await sleep(250);
  it.task('echo saved | tee a c');
  it.person('echo outside >c');
  await leave();
  expect([await it.waiting(), it.person('cat a')]).toEqual([['b loses', 'c loses conflict'], 'saved']);
  const { setAside } = await settle(it.staging, none);
  expect([it.person('cat b c'), sh(setAside!, 'grep -r .')]).toEqual(['1\noutside', 'c:saved']);
});

test('a save that has to wait outlives the task’s writing over it', async () => {
  const it = await setUp('echo 1 | tee a b c');
  const leave = it.stage().visit(Promise.resolve(true));
  await sleep(250);
  it.task('echo saved | tee a b c');
  await leave();
  await sleep(20);
  it.task('echo task >a; rm b');
  const { setAside } = await settle(it.staging, all);
  expect([it.person('grep -r . | sort'), sh(setAside!, 'grep -r . | sort')]).toEqual([
    'a:task\nc:saved',
    'a:saved\nb:saved',
  ]);
  expect(sh(it.paths.data, 'find -path "*/saves/*"')).toBe('');
});

test('a link that the person’s folder holds is never written through', async () => {
  const elsewhere = tempFolder();
  const it = await setUp(`mkdir d; echo 1 >${elsewhere}/a; ln -s ${elsewhere} out`);
  it.task('echo 2 >d/a; rm out; mkdir out; echo 2 >out/a');
  it.person(`rmdir d; ln -s ${elsewhere} d`);
  await it.waiting(all);
  expect(sh(elsewhere, 'grep -r .')).toBe('a:1');
});

test('the data folder holds only what changed, and no secret in clear', async () => {
  const secrets = createSecretSet([{ info: { name: 'KEY', place: 'memory' }, value: 'hunter2-hunter2' }]);
  const it = await setUp('head -c 5000000 /dev/zero >big; echo hunter2-hunter2 >a', secrets);
  it.task('echo 2 >a; head -c 5000000 /dev/zero >made');
  await it.waiting(all);
  await it.close();
  expect(Number.parseInt(sh(it.paths.data, 'du -sk'), 10)).toBeLessThan(200);
  expect(sh(it.paths.data, 'grep -rl hunter2')).toBe('');
  expect((await changedFiles(it.paths, 's')).files.map(({ path }) => path)).toEqual(['a', 'made']);
  await restoreWorkFolder(it.paths, 's');
  expect(it.person('cat a')).toBe('hunter2-hunter2');
});
