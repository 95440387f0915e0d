import { execFileSync } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createSecretSet } from '../../../src/main/secrets/secret-set.ts';
import { calls, computer, say, verdict } from '../../support/api/index.ts';
import { withHarness } from '../../support/harness.ts';
import { never, sh } from '../sandbox/support.ts';
import { answerAll, bash, folderWith, onDesktop, reaching, results, site, waitFor } from './sandboxed.ts';

const h = withHarness();
const isConnection = ({ summary }: any) => / connect to /.test(summary);
const python = (url: string) =>
  `python3 -c 'import urllib.request as r; print(r.urlopen("${url}", b"data").read())'`;

test('a fetch that can be read passes, redirects included, and the shell keeps its folder and variables', async () => {
  const repository = folderWith({ 'a.txt': 'cloned' });
  const git =
    'git init -q; git add .; git -c user.name=a -c user.email=a@a.test commit -qm a; git update-server-info';
  execFileSync('sh', ['-c', git], { cwd: repository });
  const far = await site();
  const near = await site({
    '/away': (_request, response) => response.writeHead(302, { location: `http://${far.host}/` }).end(),
  });
  const files = execFileSync('find', ['.git', '-type', 'f'], { cwd: repository, encoding: 'utf8' });
  for (const name of files.trim().split('\n'))
    near.pages[`/r${name}`] = (_request, response) => response.end(readFileSync(join(repository, name)));
  h.api.reviewWith(verdict('harmless'));
  h.api.script(
    bash('kept=old; got=old'),
    bash(`mkdir sub && cd sub; got=$(curl -sL ${near.host}/away); git clone -q http://${near.host}/r.git`),
    bash('echo "$kept $got"; cat r/a.txt'),
    bash(`wget -qO- ${near.host}/away`),
    say('Done'),
  );
  const task = await h.start({ mode: 'risky', desktop: reaching(near, far) });
  expect(await answerAll(task, () => false)).toEqual([]);
  expect(results(task)[2]).toContain('old page\ncloned');
  expect(results(task)[3]).toMatch(/^page/);
});

test('a script’s connection waits for the person, by command and host, and a denial sends nothing', async () => {
  const [yes, no] = [await site(), await site()];
  const both = [yes, yes, no, no].map(({ host }) => python(`http://${host}/`)).join('; ');
  h.api.script(bash(both), bash(`curl -s -d approved ${no.host}/told`), say('Done'));
  const task = await h.start({ mode: 'risky', desktop: reaching(yes, no) });
  const visitsAtCards: number[] = [];
  const cards = await answerAll(task, (card) => {
    if (isConnection(card)) visitsAtCards.push(yes.visits.length);
    return !card.summary.endsWith(`connect to ${no.host}`);
  });
  expect(cards.filter(isConnection)).toMatchObject(
    [yes, no].map(({ host }) => ({
      step: 1,
      summary: expect.stringMatching(`python3.*connect to ${host}$`),
    })),
  );
  expect([visitsAtCards, yes.visits, no.visits]).toEqual([[0, 2], ['/', '/'], ['/told']]);
  expect(results(task)[0]).toMatch(new RegExp(`The person denied the connection from .* to ${no.host}`));
});

test('a script cannot pass for a browser or a fetch, nor get out by UDP or ssh', async () => {
  const { host, port, visits } = await site();
  const datagrams: Buffer[] = [];
  const udp = createSocket('udp4', (message) => datagrams.push(message));
  await once(udp.bind(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void udp.close());
  const poses = [
    `unshare -Urm sh -c 'mount -t tmpfs none /usr/share; cp /usr/bin/curl /usr/share/chromium; env -i /usr/share/chromium ${host}/pose'`,
    `echo x >/dev/udp/127.0.0.1/${udp.address().port}; curl() { command curl ${host}/function; }; echo 'url=${host}/settings' >~/.curlrc`,
    `ssh -o ProxyCommand="$(ssh -G far.test | sed -n "s/^proxycommand //p")" -p ${port} localhost`,
  ];
  const workFolder = folderWith(Object.fromEntries(poses.map((text, index) => [`${index}.sh`, text])));
  h.api.script(
    ...poses.map((_, index) => bash(`. ./${index}.sh`)),
    bash(`curl -s ${host}/plain`),
    say('Done'),
  );
  const task = await h.start({ mode: 'risky', desktop: reaching({ host }), workFolder });
  const cards = await answerAll(task, (card) => !isConnection(card));
  expect(cards.filter(isConnection).map(({ summary }) => summary)).toEqual([
    expect.stringContaining('/usr/share/chromium'),
    expect.stringContaining('2.sh'),
  ]);
  expect(results(task)[2]).toContain('Blocked by Deskhand');
  expect([visits, datagrams]).toEqual([['/plain'], []]);
});

test('a background program asks with no step, and is refused once the task has ended', async () => {
  const { host, visits } = await site();
  const workFolder = folderWith({
    'later.sh': `for n in 1 2; do ${waitFor('go$n')}; env -i curl ${host}/$n; touch /tmp/tried$n; done`,
    'wait.sh': `touch /tmp/go1; ${waitFor('tried1')}`,
  });
  const run = onDesktop(h.core);
  h.api.script(bash('sh later.sh >/dev/null 2>&1 &'), bash('sh wait.sh'), say('Done'));
  const task = await h.start({ mode: 'risky', desktop: reaching({ host }), workFolder });
  const cards = (await answerAll(task, () => true)).filter(isConnection);
  expect(cards.map(({ step }) => step)).toEqual([undefined]);
  await run(`touch /tmp/go2; ${waitFor('tried2')}`);
  expect(visits).toEqual(['/1']);
});

test('“Never” holds nothing, nor does a take-over hold what the person starts', async () => {
  const { host, visits } = await site();
  const desktop = reaching({ host });
  h.api.script(bash(python(`http://${host}/`)), say('Done'));
  const free = await h.finish({ desktop });
  expect(free.ofType('approval_requested')).toEqual([]);
  // Undo takes the desktop like this, and no task follows.
  const [{ session, workFolder }] = free.ofType('session_started');
  const staging = { paths: h.core.paths, session, secrets: createSecretSet() };
  const again = await h.core.desktops.private.acquire(
    desktop as any,
    { session, workFolder, staging },
    never,
  );
  await again.release();
  await sh(again, `curl -sd a ${host}/later`);
  expect(visits).toEqual(['/', '/later']);

  const run = onDesktop(h.core);
  h.api.script(calls(computer('wait', { duration: 30 })), say('Done'));
  const task = await h.start({ mode: 'risky', desktop });
  await task.event('step_started');
  task.controls.pause('takeover', { cause: 'You took over.', fix: '' });
  await run(`curl -sd own ${host}/own`);
  task.run.stop();
  await task.ended;
  expect([visits, task.ofType('approval_requested')]).toEqual([['/', '/later', '/own'], []]);
});

test.each(['chromium', 'firefox'])('%s, started by a command, is not held', async (browser) => {
  const workFolder = folderWith({ 'wait.sh': waitFor('seen') });
  const run = onDesktop(h.core);
  const { host, visits } = await site({
    '/': (_request, response) => run('touch /tmp/seen').then(() => response.end()),
  });
  h.api.reviewWith(verdict('harmless'));
  h.api.script(bash(`${browser} http://${host}/ >/dev/null 2>&1 &`), bash('sh wait.sh'), say('Done'));
  const task = await h.start({ mode: 'risky', desktop: reaching({ host }), workFolder });
  const cards = await answerAll(task, () => true);
  expect(cards.filter(({ step }) => step !== 2)).toEqual([]);
  expect(visits).toContain('/');
});

test('in a terminal, an approval covers its own command’s connection, and no earlier or later one’s', async () => {
  const server = await site({
    '/open': (_request, response) => run('touch /tmp/open').then(() => response.write('.')),
  });
  const workFolder = folderWith({
    'early.sh': `${waitFor('first')}; curl -s ${server.host}/early; touch /tmp/early`,
    'send.sh': `curl -s ${server.host}/$1; touch /tmp/$1`,
  });
  const run = onDesktop(h.core);
  const typed = (first: string, text: string) => () =>
    run(first).then(() => calls(computer('type', { text })));
  h.api.script(
    bash('xterm >/dev/null 2>&1 &'),
    typed(
      `xterm -class Other -e sh ${workFolder}/early.sh >/dev/null 2>&1 &
      xdotool search --sync --onlyvisible --class ^Other$
      xdotool search --sync --onlyvisible --class ^xterm$ windowactivate --sync`,
      `curl -s -d a ${server.host}/sent; touch /tmp/first\n`,
    ),
    typed(waitFor('early'), 'sh send.sh second\n'),
    typed(waitFor('second'), 'sh send.sh open\n'),
    // As if to ssh.
    typed(waitFor('open'), 'rm -r data\n'),
    calls(
      computer('type', { text: 'deploy' }),
      ...['Return', 'Return', 'Up', 'y'].map((text) => computer('key', { text })),
    ),
    say('Done'),
  );
  const task = await h.start({ mode: 'risky', desktop: reaching(server), workFolder });
  const cards = await answerAll(task, ({ summary }) => !summary.includes('early'));
  const verbs = cards.map(({ summary }) => summary.split(' ')[0]);
  expect(verbs.slice(0, 6).join(' ')).toBe('Type Let Type Let Type Let');
  const reason = expect.stringContaining(`connected to ${server.host}`);
  expect(cards.slice(6)).toMatchObject([5, 6, 8, 10].map((step) => ({ step, reason })));
  expect(JSON.stringify(cards[7].findings)).toContain('“deploy”');
  expect(server.visits).toEqual(['/sent', '/second', '/open']);
});

test('what “Never” left running gets nothing of the next turn’s wider network', async () => {
  const { host, visits } = await site();
  h.api.script(
    bash(`while :; do curl -s -d a ${host}; sleep 0.02; done >/dev/null 2>&1 &`),
    say('Done'),
    async () => (await next).event('approval_requested').then(() => say('Done')),
  );
  const { id } = await h.finish({ desktop: reaching() });
  const next = h.resume(id, 'Go on', { desktop: reaching({ host }), approval: { mode: 'risky', kinds: {} } });
  expect((await answerAll(await next, () => false)).map(isConnection)).toEqual([true]);
  expect(visits).toEqual([]);
});
