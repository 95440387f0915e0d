import { once } from 'node:events';
import { createRequire } from 'node:module';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { calls, computer, held, say, type Turn, tool, verdict } from '../../support/api/index.ts';
import { until } from '../../support/display.ts';
import { withHarness } from '../../support/harness.ts';
import { type Site, startSite } from '../../support/site.ts';
import { only } from '../sandbox/support.ts';

const { wsServer } = createRequire(import.meta.url)('playwright-core/lib/utilsBundle');
const h = withHarness({ env: { DESKHAND_SECRET_PIN: 'canary-7Q2' } });
const press = (text: string) => tool('browser_click', { text });
const script = (code: string) => (_: unknown, response: any) =>
  response.writeHead(200, { 'content-type': 'text/javascript' }).end(code);
let site: Site;
let sockets: any;
/** All that has reached the servers, other than reads. */
let got: string[];
let post: string;
let talk: string;

beforeEach(async () => {
  got = [];
  site = await startSite({
    '/act': (_, response, body) => {
      got.push(body);
      response.writeHead(200, { 'content-type': 'text/html' }).end('<title>Acted</title>');
    },
  });
  sockets = new wsServer({ host: '127.0.0.1', port: 0 });
  sockets.on('connection', (socket: any) => socket.on('message', (data: Buffer) => got.push(`${data}`)));
  await once(sockets, 'listening');
  post = `const post = (body) => fetch('/act', { method: 'POST', body });`;
  talk = `const talk = (...all) => { const socket = new WebSocket('ws://127.0.0.1:${sockets.address().port}/');
    socket.onopen = () => all.forEach((each) => socket.send(each)); };`;
});
afterEach(async () => {
  for (const client of sockets.clients) client.terminate();
  sockets.close();
  await site.stop();
});

async function start(page: string, turns: Turn[], change = {}) {
  site.pages['/'] = `<title>Start</title><script>${post}${talk}</script>${page}`;
  h.api.script(calls(tool('browser_navigate', { url: site.url() })), ...turns);
  const desktop = only(
    `127.0.0.1:${site.port}`,
    `localhost:${site.port}`,
    `127.0.0.1:${sockets.address().port}`,
  );
  const task = await h.start({ text: `Work on ${site.origin}`, mode: 'risky', desktop, ...change });
  let cards = 0;
  const next = () => task.event('approval_requested', cards++);
  async function answer(decision: 'approve' | 'deny') {
    const card = await next();
    task.controls.answer({ id: card.id, decision });
    return card;
  }
  return { ...task, next, answer };
}

test('an unknown control runs and its request waits, by the tools or the mouse, for the reviewer or the person', async () => {
  h.api.reviewWith(({ userText }) =>
    userText.includes('preview') ? verdict('harmless') : verdict('risky', ['deletes']),
  );
  const task = await start(
    `<form method=post action=/act><input name=id value=7><input name=note><input type=hidden name=csrf_token value=abc>
      <button name=do value=drop style="background: #ff00aa; padding: 30px">Excluir</button></form>
    <button onclick="post('preview')">Anteprima</button> <button onclick="this.append('!')">Grassetto</button>`,
    [
      calls(press('Grassetto'), press('Anteprima'), press('Anteprima')),
      calls(tool('browser_type', { selector: '[name=note]', text: '{{secret:PIN}}' }), press('Excluir')),
      calls(computer('screenshot')),
      (request) => calls(computer('left_click', { coordinate: request.find('#ff00aa') })),
      say('Done'),
    ],
  );
  await task.answer('approve');
  const card = await task.answer('deny');
  expect(card).toMatchObject({ step: 6, picture: { width: 1280 }, findings: [{ risk: 'deletes' }] });
  const fields = { id: '7', note: '{{secret:PIN}}', csrf_token: '[hidden]', do: 'drop' };
  expect(card.sends).toEqual([
    {
      method: 'POST',
      url: site.url('/act'),
      fields: Object.entries(fields).map(([name, value]) => ({ name, value })),
    },
  ]);
  const again = await task.next();
  expect([got, again.sends]).toEqual([['preview', 'preview'], card.sends]);
  task.controls.answer({ id: again.id, decision: 'approve' });
  expect((await task.ended).status).toBe('done');
  await expect.poll(() => got.slice(2)).toEqual(['id=7&note=canary-7Q2&csrf_token=abc&do=drop']);
  expect(h.api.requests[3]!.results[1]).toMatchObject({
    isError: true,
    text: expect.stringContaining('was not sent'),
  });
  // Nothing for a click that sends nothing, and nothing for a request that it has found risky.
  expect(h.api.reviews).toHaveLength(3);
  expect(JSON.stringify(h.api.reviews.map(({ userText }) => userText))).not.toMatch(/canary|abc/);
}, 120_000);

test('frames, pop-ups and workers of each kind are held, on requests and on sockets', async () => {
  const both = (name: string) => `${post}${talk} post('${name} post'); talk('${name} socket');`;
  const places = ['frame', 'popup', 'worker', 'shared', 'service'];
  for (const name of places)
    site.pages[`/${name}`] = /frame|popup/.test(name) ? `<script>${both(name)}</script>` : script(both(name));
  h.api.reviewWith(({ userText }) =>
    verdict(/fine|"GET"/.test(userText) && !/binary|\w socket/.test(userText) ? 'harmless' : 'unsure'),
  );
  const waiting = held(say('Done'));
  const task = await start(
    `<button id=go>Começar</button><script>go.onclick = () => {
      document.body.append(Object.assign(document.createElement('iframe'), { src: 'http://localhost:${site.port}/frame' }));
      open('/popup'); new Worker('/worker'); new SharedWorker('/shared'); navigator.serviceWorker.register('/service');
      navigator.sendBeacon('/act', new Blob(['beacon'])); talk(new TextEncoder().encode('binary'), 'fine');
    }</script>`,
    [calls(press('Começar')), waiting, say('Done')],
  );
  const expected = [
    ...places.flatMap((name) => [`${name} post`, `${name} socket`]),
    'beacon',
    'binary',
  ].sort();
  const seen = new Set<string>();
  await expect
    .poll(() => {
      for (const { id, sends } of task.ofType('approval_requested')) {
        for (const { fields } of sends) seen.add(fields[0].value);
        task.controls.answer({ id, decision: 'deny' });
      }
      return [[...seen].sort(), got];
    })
    .toEqual([expected, ['fine']]);
  waiting.release();
  await task.ended;
}, 120_000);

test('one act gets one card: a Delete, its confirm box and its request; an attached file always asks', async () => {
  h.api.reviewWith(verdict('harmless'));
  const task = await start(
    `<button onclick="confirm('Delete the invoice?') && post('deleted')">Delete</button>
    <button onclick="const data = new FormData(); data.set('f', new File(['x'], 'tax.pdf')); post(data)">Anexar</button>`,
    [calls(press('Delete'), press('OK'), press('Anexar')), say('Done')],
  );
  expect((await task.answer('approve')).summary).toContain('Delete');
  expect(await task.answer('deny')).toMatchObject({ step: 4, findings: [{ risk: 'sends' }] });
  await task.ended;
  expect([got, h.api.reviews.length]).toEqual([['deleted'], 0]);
}, 120_000);

test('with no reviewer, an address for another site and a page that an unknown button opens both ask', async () => {
  const task = await start(
    '<form action=/act><input name=id value=7><button>Excluir</button></form>',
    [
      calls(press('Excluir')),
      calls(tool('browser_navigate', { url: `http://localhost:${site.port}/act` })),
      say('Done'),
    ],
    { reviewer: false },
  );
  expect((await task.answer('deny')).sends).toMatchObject([
    { method: 'GET', fields: [{ name: 'id', value: '7' }] },
  ]);
  expect((await task.answer('deny')).reason).toContain('a site that you did not name');
  await task.ended;
  expect([got, h.api.reviews]).toEqual([[], []]);
}, 120_000);

test('a form in a frame is held as one in a tab is, and a password is hidden whatever its field is called', async () => {
  site.pages['/inner'] = `<form action=/act><input name=id value=7><button>Excluir</button></form>`;
  const task = await start(
    `<iframe src=/inner></iframe><form id=login><input type=password name=p></form>
    <input name=note oninput="post(new FormData(login))">`,
    [
      calls(press('Excluir')),
      calls(
        tool('browser_type', { selector: '[name=p]', text: 'tulip-9' }),
        tool('browser_type', { selector: '[name=note]', text: 'x' }),
      ),
      say('Done'),
    ],
  );
  expect((await task.answer('deny')).sends).toMatchObject([{ method: 'GET', url: site.url('/act') }]);
  await task.answer('approve');
  expect((await task.answer('deny')).sends[0].fields).toEqual([{ name: 'p', value: '[hidden]' }]);
  await task.ended;
  expect([got, h.api.reviews.length]).toEqual([[], 2]);
  expect(JSON.stringify(h.api.reviews.map(({ userText }) => userText))).not.toContain('tulip');
}, 120_000);

test('two files that go to one address are not taken for two tries at one', async () => {
  const task = await start(
    `<button onclick="for (const name of ['a.pdf', 'b.pdf']) {
      const data = new FormData(); data.set('f', new File(['x'], name)); post(data) }">Anexar</button>`,
    [calls(press('Anexar')), say('Done')],
  );
  await until(() => {
    for (const { id } of task.ofType('approval_requested')) task.controls.answer({ id, decision: 'approve' });
    return got.length === 2;
  });
  await task.ended;
  expect(got.map((body) => /\w\.pdf/.exec(body)?.[0]).sort()).toEqual(['a.pdf', 'b.pdf']);
}, 120_000);

test('Stop ends a task whose request waits, and sends nothing', async () => {
  const task = await start(`<button onclick="post('gone')">Excluir</button>`, [calls(press('Excluir'))]);
  await task.next();
  task.run.stop();
  expect([(await task.ended).status, got]).toEqual(['stopped', []]);
}, 120_000);

test('what a page saves of Claude’s typing once the task has ended is not sent, and the person is told', async () => {
  let late: any;
  site.pages['/wait'] = (_, response) => {
    late = response;
  };
  const task = await start(
    `<textarea oninput="fetch('/wait').then(() => post(this.value)).finally(() => fetch('/over'))"></textarea>`,
    [calls(tool('browser_type', { selector: 'textarea', text: 'x' })), say('Done')],
  );
  await task.ended;
  late.end();
  await until(() => site.visits.includes('/over'));
  expect(got).toEqual([]);
  const warning = {
    level: 'warning',
    text: expect.stringContaining(`127.0.0.1:${site.port}, which was not sent`),
  };
  await expect.poll(() => h.core.store.events(task.id, { types: ['notice'] })).toMatchObject([warning]);
}, 120_000);

test('a late request that the page tries again is sent once, and one that is denied stays blocked', async () => {
  const [first, second] = [held(calls(press('Dois'))), held(say('Done'))];
  const task = await start(
    `<script>const insist = async (body) => {
      await fetch('/wait'); for (;;) {
        fetch('/try?' + body);
        try { return await fetch('/act', { method: 'POST', body, signal: AbortSignal.timeout(1500) }); }
        catch { await new Promise((resolve) => setTimeout(resolve, 100)); }
      } }</script>
    <button onclick="insist('one')">Um</button> <button onclick="insist('two')">Dois</button>
    <button onclick="post('mine')" style="position: fixed; inset: 40% 0 0">Meu</button>`,
    [calls(press('Um')), first, second, say('Done')],
    { reviewer: false },
  );
  const tries = (body: string) => site.visits.filter((each) => each === `/try?${body}`).length;
  const moreTries = (body: string, from = tries(body)) => until(() => tries(body) > from + 1);
  let late: any;
  site.pages['/wait'] = (_, response) => {
    late = response;
  };
  await first.reached;
  late.end();
  const card = await task.next();
  await moreTries('one');
  task.controls.answer({ id: card.id, decision: 'approve' });
  // The try that was approved may have run out just then.
  await until(() => {
    task.controls.answer({ id: task.ofType('approval_requested').at(-1).id, decision: 'approve' });
    return got.length > 0;
  });
  first.release();

  await second.reached;
  const cards = task.ofType('approval_requested').length;
  late.end();
  task.controls.answer({ id: (await task.event('approval_requested', cards)).id, decision: 'deny' });
  await moreTries('two');
  task.controls.pause('takeover', { cause: 'Taken over.', fix: '' });
  const { screen } = h.core.runner.get(task.id)!.desktop!;
  const at = { x: 30, y: 600 };
  await screen.perform(
    { type: 'click', at, button: 'left', count: 1, held: [] },
    { size: screen.area },
    task.controls.signal,
  );
  await until(() => got.includes('mine'));
  await moreTries('two');
  task.controls.resume();
  second.release();
  await task.ended;
  await moreTries('two');
  expect(got).toEqual(['one', 'mine']);
  expect(task.ofType('approval_requested')).toHaveLength(cards + 1);
  expect(h.api.requests.at(-1)!.userText).toContain('was not sent');
}, 120_000);
