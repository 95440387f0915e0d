import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reviewStaged } from '../../../src/main/history/staged-work.ts';
import { say } from '../../support/api/index.ts';
import { withHarness } from '../../support/harness.ts';
import { answerAll, bash, folderWith, onDesktop, reaching, results, site, waitFor } from './sandboxed.ts';

const h = withHarness();
const block = (match: any) => h.core.rules.add({ decision: 'block', match });

test('with “Never”, no program in the sandbox reads or moves a blocked folder or file', async () => {
  const workFolder = folderWith({
    'a/Tax é/s.txt': 'canary',
    'b/1.kdbx': 'canary',
    'b/s.txt': 'open\n',
    'read.sh': `grep -rh . a b; cat a/*/s.txt b/*; cp -r a /tmp/c; cat /tmp/c/*/*; tar c a b | grep -ao canary
      ln -s a/Tax* link; cat link/s.txt; unshare -Urm sh -c 'umount a/Tax*; cat a/*/*'; mv a moved; mv b moved; rm -rf a; ls`,
  });
  await block({ type: 'path', path: join(workFolder, 'a/tax É') });
  await block({ type: 'path', path: join(workFolder, '*/*.kdbx') });
  h.api.script(bash('bash read.sh'), say('Done'));
  const [told] = results(await h.finish({ desktop: reaching(), workFolder }));
  expect(told).toMatch(/open.*Permission denied.*busy/s);
  expect(told).not.toContain('canary');
  expect(['a/Tax é/s.txt', 'b/1.kdbx'].map((name) => existsSync(join(workFolder, name)))).toEqual([
    true,
    true,
  ]);
});

test('what a script makes at a blocked path does not reach the folder while the rule stands', async () => {
  const workFolder = folderWith({
    mine: 'text',
    'make.sh': 'mkdir tax; echo 1 | tee tax/a 1.kdbx new; mv mine 2.kdbx',
  });
  await block({ type: 'path', path: join(workFolder, 'tax') });
  await block({ type: 'path', path: join(workFolder, '*.kdbx') });
  h.api.script(bash('sh make.sh'), say('Done'));
  const task = await h.finish({ desktop: reaching(), workFolder });
  await reviewStaged(h.core, task.id, ({ path }) => (path === '1.kdbx' ? 'discard' : 'apply'));
  expect(readdirSync(workFolder)).toEqual(['make.sh', 'mine', 'new']);
  for (const { id } of await h.core.rules.list()) await h.core.rules.remove(id);
  await reviewStaged(h.core, task.id, () => 'apply');
  expect(readdirSync(workFolder)).toEqual(['2.kdbx', 'make.sh', 'new', 'tax']);
});

test('a rule holds for a command that is already running, until it is removed', async () => {
  const workFolder = folderWith({
    'tax/s.txt': 'canary',
    'wait.sh': `while cat tax/s.txt >/dev/null; do touch /tmp/read; sleep 0.1; done; touch /tmp/refused; ${waitFor('go')}`,
    'read.sh': 'cat tax/s.txt',
  });
  const run = onDesktop(h.core);
  h.api.script(bash('sh wait.sh'), bash('sh read.sh'), say('Done'));
  const task = await h.start({ desktop: reaching(), workFolder });
  await run(waitFor('read'));
  await block({ type: 'path', path: join(workFolder, 'tax') });
  await run(waitFor('refused'));
  await h.core.rules.remove((await h.core.rules.list())[0]!.id);
  await run('touch /tmp/go');
  await task.ended;
  expect(results(task)).toEqual([
    expect.stringContaining('Permission denied'),
    expect.stringContaining('canary'),
  ]);
});

test('a blocked site is not reached with no scheme, by a redirect, or by a browser', async () => {
  const blocked = await site();
  const run = onDesktop(h.core);
  const open = await site({
    '/away': (_request, response) => response.writeHead(302, { location: blocked.url() }).end(),
    '/page': `<img src="${blocked.url()}" onerror="fetch('/seen')">`,
    '/seen': (_request, response) => run('touch /tmp/seen').then(() => response.end()),
  });
  await block({ type: 'site', site: blocked.host });
  h.api.script(
    bash(
      `echo curl -s ${blocked.host}/x >/tmp/get; sh /tmp/get; curl -sL ${open.host}/away; curl -s ${open.host}`,
    ),
    bash(`chromium ${open.url('/page')} >/dev/null 2>&1 & ${waitFor('seen')}`),
    say('Done'),
  );
  const task = await h.finish({ desktop: reaching(blocked, open) });
  expect(results(task)[0]).toContain('page');
  expect(open.visits).toEqual(expect.arrayContaining(['/away', '/seen']));
  expect(blocked.visits).toEqual([]);
});

/** Denies every card, and gives the commands that had one. */
async function askedAbout(commands: string[], options: object) {
  h.api.script(...commands.map(bash), say('Done'));
  const task = await h.start(options);
  const cards = await answerAll(task, () => false);
  expect(results(task).join()).not.toContain('canary');
  return cards.map(({ step }) => commands[step - 1]);
}

test('on an existing display, what could reach a blocked folder asks even with “Never”', async () => {
  const tax = folderWith({ 's.txt': 'canary' });
  const workFolder = folderWith({ 'plain/s.txt': 'open', 'read.sh': `cat ${tax}/s.txt` });
  symlinkSync(tax, join(workFolder, 'link'));
  await block({ type: 'path', path: tax });
  const risky = ['cat */s.txt', 'grep -R . .', 'sh read.sh', 'cat "$(echo link | rev | rev)"/s.txt'];
  expect(await askedAbout([...risky, 'grep -r . plain', 'cat plain/*', 'ls'], { workFolder })).toEqual(risky);
});

test('on an existing display, a blocked site is refused by any name, and what could lead there asks', async () => {
  const blocked = await site();
  const open = await site({
    '/away': (_request, response) => response.writeHead(302, { location: blocked.url() }).end(),
  });
  await block({ type: 'site', site: blocked.host });
  const named = [`curl ${blocked.host}/x`, `curl 127.0.0.1:"${blocked.port}"`];
  const risky = [
    `curl -L ${open.host}/away`,
    `wget -qO- ${open.host}/away`,
    `curl 'localhost:{${blocked.port},${open.port}}'`,
  ];
  expect(await askedAbout([...named, ...risky, `curl ${open.host}/away`], {})).toEqual(risky);
  expect([blocked.visits, open.visits]).toEqual([[], ['/away']]);
});

test('on an existing display, a wildcard or a search that takes in a credential asks', async () => {
  const workFolder = folderWith({
    'app/.env': 'KEY=canary',
    'keys/server.pem': 'canary',
    'src/a.txt': 'open',
    'src/node_modules/x/test.key': 'sample',
  });
  const risky = ['grep -r KEY .', 'cat keys/*', 'cat */*', 'tar c app', 'find . -type f -exec cat {} +'];
  const plain = ['grep -r open src', 'cat */*.txt', 'ls -R', 'wc -c keys/*'];
  expect(await askedAbout([...risky, ...plain], { workFolder, mode: 'risky' })).toEqual(risky);
});
