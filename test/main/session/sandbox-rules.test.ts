import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { say } from '../../support/api/index.ts';
import { until } from '../../support/display.ts';
import { withHarness } from '../../support/harness.ts';
import { answerAll, bash, folderWith, reaching, results, site } from './sandboxed.ts';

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

test('a rule holds for a command that is already running, until it is removed', async () => {
  const workFolder = folderWith({
    'tax/s.txt': 'canary',
    'wait.sh':
      'while cat tax/s.txt >/dev/null; do touch started; sleep 0.1; done; until [ -e go ]; do sleep 0.1; done',
    'read.sh': 'cat tax/s.txt',
  });
  h.api.script(bash('sh wait.sh 2>said'), bash('sh read.sh'), say('Done'));
  const task = await h.start({ desktop: reaching(), workFolder });
  await until(() => existsSync(join(workFolder, 'started')), 'the script');
  await block({ type: 'path', path: join(workFolder, 'tax') });
  await until(
    () => readFileSync(join(workFolder, 'said'), 'utf8').includes('Permission denied'),
    'a refusal',
  );
  await h.core.rules.remove((await h.core.rules.list())[0]!.id);
  writeFileSync(join(workFolder, 'go'), '');
  await task.ended;
  expect(results(task)[1]).toContain('canary');
});

test('a blocked site is not reached with no scheme, by a redirect, or by a browser', async () => {
  const blocked = await site();
  const workFolder = folderWith({});
  const open = await site({
    '/away': (_request, response) => response.writeHead(302, { location: blocked.url() }).end(),
    '/page': `<img src="${blocked.url()}" onerror="fetch('/seen')">`,
    '/seen': (_request, response) => response.end(writeFileSync(join(workFolder, 'seen'), '')),
  });
  await block({ type: 'site', site: blocked.host });
  h.api.script(
    bash(`curl -s ${blocked.host}/x; curl -sL ${open.host}/away; curl -s ${open.host}`),
    bash(`chromium ${open.url('/page')} >/dev/null 2>&1 & until [ -e seen ]; do sleep 0.1; done`),
    say('Done'),
  );
  const task = await h.finish({ desktop: reaching(blocked, open), workFolder });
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
