import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { closeUnheldSockets } from '../../../../src/main/tools/browser/early-sockets.ts';
import { createBrowserTool } from '../../../../src/main/tools/browser/index.ts';
import { Keepers } from '../../../../src/main/tools/browser/keepers.ts';
import { sleep } from '../../../../src/main/util/waiting.ts';
import { until } from '../../../support/display.ts';
import { type Site, startSite } from '../../../support/site.ts';
import { tempFolder } from '../../../support/temp.ts';
import type { ToolHarness } from '../../../support/tools.ts';
import { runContext } from '../computer/harness.ts';
import { existingDisplay, never, refIn, risksOf, SECRET } from './support.ts';

const { wsServer } = createRequire(import.meta.url)('playwright-core/lib/utilsBundle');
let site: Site;
let place: Awaited<ReturnType<typeof existingDisplay>>;
let tools: ToolHarness;
let pages = 0;

beforeAll(async () => {
  site = await startSite({ '/other': '<title>Other</title>Another page' });
  // Larger than the model's screenshots, so that marks and bounds differ.
  place = await existingDisplay(site, '1600x1000');
  tools = await place.task();
});
afterAll(async () => {
  await tools?.close();
  await place?.stop();
  await site?.stop();
});

const say = async (name: string, input: object = {}) => (await tools.call(`browser_${name}`, input)).text;
const described = async (name: string, input: object) => {
  const action = tools.parse(`browser_${name}`, input);
  return { action, ...((await action.describe(never)) as any) };
};
const reported = () => expect.poll(() => site.reports);
const middle = ({ x, y, width, height }: any) => ({
  x: Math.round(x + width / 2),
  y: Math.round(y + height / 2),
});
const press = (key: string) => place.display.run('xdotool', 'key', key);
const mouse = ({ x, y }: any) => place.display.run('xdotool', 'mousemove', `${x}`, `${y}`, 'click', '1');

async function show(html: string) {
  const path = `/page${++pages}`;
  site.pages[path] = `<title>Test</title>${html}`;
  site.reports.length = 0;
  return tools.call('browser_navigate', { url: site.url(path) });
}

describe('opening', () => {
  test('only navigating starts the browser, and the result says where it is', async () => {
    await expect(say('get_content')).rejects.toThrow('Use browser_navigate');
    const ran = await tools.call('browser_navigate', { url: `127.0.0.1:${site.port}/other` });
    expect(ran.text).toBe(`Page: “Other” ${site.url('/other')}\nAnother page`);
    expect(ran.description.effect).toEqual({ type: 'navigate', url: site.url('/other') });
    expect(ran.view).toEqual({ type: 'page', title: 'Other', url: site.url('/other'), text: 'Another page' });
    await place.display.findWindow('Other');
  });

  test('a missing page and a broken one are told apart', async () => {
    expect(await say('navigate', { url: site.url('/none') })).toContain('status 404');
    site.pages['/broken'] = (request) => request.socket.destroy();
    await expect(say('navigate', { url: site.url('/broken') })).rejects.toThrow(/did not load \(ERR_/);
  });

  test('a site that asks for a password is not called broken', async () => {
    site.pages['/locked'] = (_, response) => response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    expect(await say('navigate', { url: site.url('/locked') })).toContain('user name and password');
  });

  test('a click that leaves the page busy is reported as made', async () => {
    const answer = Promise.withResolvers<void>();
    site.pages['/slow'] = (_, response) => void answer.promise.then(() => response.end());
    await show(
      `<button onclick="const r = new XMLHttpRequest(); r.open('GET', '/slow', false); r.send(); report('once')">Go</button>`,
    );
    const said = await say('click', { text: 'Go' }).finally(answer.resolve);
    expect(said).toContain('Clicked. The page is busy');
    await reported().toEqual(['once']);
  });

  test('Stop ends a wait for a page that never comes', async () => {
    const stop = new AbortController();
    site.pages['/never'] = () => stop.abort(new Error('stopped'));
    const loading = tools.call('browser_navigate', { url: site.url('/never') }, { signal: stop.signal });
    await expect(loading).rejects.toThrow('stopped');
    expect(await say('navigate', { url: site.url('/other') })).toContain('Other');
  });
});

describe('reading', () => {
  test('keeps a row together, a field’s lines apart, and prices as they look', async () => {
    await show(`<table><tr><td><div>Tea</div><div>green</div><td><p><s>$10</s> $8<sup>99</sup></p></table>
      <table><tr><td><h2>Layout</h2><p>Text</table><textarea aria-label="Note">a\nb</textarea>
      <select aria-label="Size"><option>S</select>`);
    expect(
      (await say('get_content'))
        .replace(/\[e\d+ /g, '[')
        .split('\n')
        .slice(1),
    ).toEqual([
      'Tea green | ~~$10~~ $8^99',
      '## Layout',
      'Text',
      '[field "Note" = "a↵b"] [select "Size" = "S" (S)]',
    ]);
  });

  test('shows text and controls across frames and shadow roots, and their refs work', async () => {
    site.pages['/inner'] = `<button onclick="report('frame')">In frame</button>`;
    await show(`<h1>Shop</h1><p>See <a href="/other">the rest</a>.</p><p hidden>Unseen</p>
      <table><tr><td>Tea<td>3</table>
      <label>Name <input value="Ada"></label><br><input type="password" aria-label="Key" value="hunter22"><br>
      <label><input type="checkbox" checked> Gift</label><br>
      <select aria-label="Size"><option>S<option selected>M</select>
      <div id="host"><b>slotted</b></div><iframe title="Pay" src="http://localhost:${site.port}/inner"></iframe>
      <script>host.attachShadow({ mode: 'open' }).innerHTML = '<button onclick="report(1)"><slot></slot></button>'</script>`);
    const content = await say('get_content');
    expect(
      content
        .replace(/\[e\d+ /g, '[')
        .split('\n')
        .slice(1),
    ).toEqual([
      '# Shop',
      'See [link "the rest" /other] .',
      'Tea | 3',
      '[field "Name" = "Ada"]',
      '[password "Key" filled]',
      '[checkbox "Gift" checked]',
      '[select "Size" = "M" (S | M)]',
      '[button "slotted"]',
      '[frame "Pay"]',
      '[button "In frame"]',
      '[end of frame]',
    ]);
    await say('click', { selector: refIn(content, 'slotted') });
    const framed = await tools.call('browser_click', { selector: refIn(content, 'In frame') });
    await reported().toEqual([1, 'frame']);
    expect(framed.description.place).toBe(`localhost:${site.port}`);
    await mouse(middle((framed.description.effect as any).target.bounds));
    await reported().toEqual([1, 'frame', 'frame']);
    const html = await say('get_content', { format: 'html' });
    expect(html).toContain('<input type="password" aria-label="Key">');
    expect(html).not.toContain('hunter22');
    expect(await say('get_content', { selector: 'table' })).toMatch(/\nTea \| 3$/);

    await show('<button>One</button><button>Two</button>');
    await say('get_content');
    await expect(say('click', { selector: refIn(content, 'the rest') })).rejects.toThrow(
      /earlier page load.*\ne\d+ button "One"\ne\d+ button "Two"$/,
    );
  });

  test('a long page is read in parts within max_length', async () => {
    await show(
      Array.from({ length: 30 }, (_, n) => `<p>第${n}行 <a href="/other">link ${n}</a></p>`).join(''),
    );
    const read = async (input: object) => ((await tools.call('browser_get_content', input)).view as any).text;
    let joined = '';
    for (let offset: string | undefined = '0'; offset; ) {
      const part: string = await read({ max_length: 300, offset: Number(offset) });
      expect(part.length).toBeLessThanOrEqual(300);
      offset = /use offset (\d+)/.exec(part)?.[1];
      joined += part.replace(/\n\[More follows.*/, '');
    }
    expect(joined).toBe(await read({}));
  });
});

describe('clicking and typing', () => {
  test('an ambiguous target lists the candidates, and nothing is clicked', async () => {
    await show(`<p>Tea <button onclick="report('tea')">Remove</button><p>Jam <button onclick="report('jam')">Remove</button>
      <button hidden>Remove</button><p>Remove what you like`);
    const message = await say('click', { text: 'remove' }).catch((error) => error.message);
    expect(message).toMatch(/^2 elements match:\n.* in “Tea Remove”\n.* in “Jam Remove”/);
    await say('click', { selector: /(e\d+).*Jam/.exec(message)![1] });
    await reported().toEqual(['jam']);
    await expect(say('click', { selector: 'p[' })).rejects.toThrow('Nothing on show');
    await expect(say('click', { text: 'Absent' })).rejects.toThrow('Nothing on show');
  });

  test('a target has its sign’s tooltip, and what its form’s list shows', async () => {
    await show(
      `<form><select><option>Keep<option selected>Erase</select><button type="button" title="Delete">✕</button></form>`,
    );
    expect(await tools.call('browser_click', { selector: 'button' })).toMatchObject({
      description: { effect: { target: { name: '✕', caption: 'Delete', chosen: ['Erase'] } } },
    });
  });

  test('picks options, and works a hidden checkbox through its label', async () => {
    await show(`<select onchange="report(value)"><option>Red<option value="g">Green<option value="b">Blue</select>
      <input id="c" type="checkbox" hidden onchange="report(checked)"><label for="c">Wrap it</label>`);
    expect(await say('click', { selector: 'select', text: 'Green' })).toMatch(
      /^Picked “Green”.\n\+ \[e\d+ select = "Green"/,
    );
    await say('click', { text: 'Blue' });
    expect(await say('click', { text: 'Wrap it' })).toContain('checkbox "Wrap it" checked]');
    await reported().toEqual(['g', 'b', true]);
  });

  test('finds a field by its label, also one that reads as CSS or is not all given', async () => {
    await show(`<address>Here</address><button>Address</button><label>Address <input onchange="report('a' + value)"></label>
      <label>Name (in full): <input onchange="report('b' + value)"></label>
      <input placeholder="Work email *" onchange="report('c' + value)"><input aria-label="Home email">`);
    for (const selector of ['Address', 'Name (in full):', 'work email'])
      expect(await say('type', { selector, text: '1\t' })).toMatch(/^Typed.\n.* = "1"/);
    await reported().toEqual(['a1', 'b1', 'c1']);
    await expect(say('type', { selector: 'email', text: '1' })).rejects.toThrow('2 elements match');
    await expect(say('type', { selector: 'Age (years)', text: '1' })).rejects.toThrow('Nothing on show');
  });

  test('a result names the page only if it was loaded again or retitled', async () => {
    await show(`<button onclick="hidden = true">Hide</button><button onclick="location.reload()">Again</button>
      <button onclick="document.title = 'Next'">Retitle</button>`);
    const selector = refIn(await say('get_content'), 'Hide');
    expect(await say('click', { selector })).toBe('Clicked.\n- [button "Hide"]');
    await expect(say('click', { selector })).rejects.toThrow(/no longer on show.*"Again"/s);
    expect(await say('click', { text: 'Again' })).toContain('Page: “Test”');
    expect(await say('click', { text: 'Retitle' })).toContain('Page: “Next”');
  });

  test('a click never lands on another control than the one described', async () => {
    await show(`<div id="box" style="width:90px"><button style="width:100%" onclick="report(1)">Delete</button></div>
      <p style="position:relative"><button id="under">Look</button>
      <button style="position:absolute;inset:0" onclick="report(2)">Buy now</button></p><button disabled>Off</button>`);
    await expect(say('click', { selector: '#box' })).rejects.toThrow(/"Delete"\] would get the click/);
    await expect(say('click', { selector: '#under' })).rejects.toThrow(/"Buy now"\] would get the click/);
    await expect(say('click', { text: 'Off' })).rejects.toThrow('is disabled');
    expect(site.reports).toEqual([]);
  });

  test('types exactly, appends, clears, and submits with a newline', async () => {
    await show(`<form action="/other"><input name="q" type="email" value="old"><input name="d" type="date">
      <input name="n" value="x"><textarea name="t"></textarea><button formnovalidate>Go</button></form>
      <div id="rich" contenteditable>was</div>`);
    await say('type', { selector: '#rich', text: ' is', clear: false });
    expect(await say('get_content', { selector: '#rich' })).toContain('= "was is"');
    await say('type', { selector: '[name=d]', text: '2031-05-17' });
    await say('type', { selector: '[name=n]', text: '' });
    await say('type', { selector: 'textarea', text: 'Spaß 電腦\nمرحبا 😀' });
    await say('type', { selector: '[name=q]', text: 'a@' });
    expect(await say('type', { selector: '[name=q]', text: 'b.test\n', clear: false })).toContain('“Other”');
    const sent = new URL(site.url(site.visits.findLast((visit) => visit.startsWith('/other?')))).searchParams;
    expect(Object.fromEntries(sent)).toEqual({
      q: 'a@b.test',
      d: '2031-05-17',
      n: '',
      t: 'Spaß 電腦\r\nمرحبا 😀',
    });
  });

  test('a secret reaches the field, and no result or error', async () => {
    await show(`<input id="p" type="password" oninput="report(value)"><input id="t"><input id="d" type="date">
      <button onclick="p.type = 'text'">Show</button>`);
    const text = '{{secret:pin}}';
    const typed = await tools.call('browser_type', { selector: '#p', text });
    await reported().toContain(SECRET);
    expect(risksOf(typed.description.effect)).toEqual(['credential']);
    await say('type', { selector: '#t', text });
    await say('click', { text: 'Show' });
    const content = await say('get_content');
    const error = await say('type', { selector: '#d', text }).catch((error) => error);
    expect(content).toMatch(/password filled\] \[e\d+ field = "\{\{secret:pin\}\}"/);
    expect(error.message).toContain('a date such as');
    expect(JSON.stringify([typed.text, typed.description, content, error.stack])).not.toContain(SECRET);
    const { action } = await described('type', { selector: '#t', text: 'a', clear: false });
    expect(action.withText!('b')).toEqual({ selector: '#t', text: 'b', clear: false });
  });
});

describe('approval', () => {
  test('a click gets the same target and verdict as one with the mouse', async () => {
    await show(`<form aria-label="Sign in"><input aria-label="User"><input id="key" type="password" aria-label="Key">
        <button id="in">Continue</button></form>
      <form role="search"><input id="find" type="search" placeholder="Find"><button id="go">Go</button></form>
      <div role="dialog" aria-label="Tidy"><p>Delete 40 files?</p><button id="ok">OK</button><button id="no">Cancel</button></div>
      <p><a id="link" href="/orders/7/cancel">Order 7</a> <a id="help" href="/other">Help</a>
      <p><label><input id="agree" type="checkbox"> I agree to the terms</label>
      <p><button id="lie" aria-label="Close"><b>Pay now</b></button> <button id="menu" aria-haspopup="menu">Share</button>
      <div id="plain" onclick="" style="width:99px">Send</div><canvas id="art"></canvas>`);
    const asks = {
      in: 1,
      go: 0,
      ok: 1,
      no: 0,
      link: 1,
      help: 0,
      agree: 1,
      lie: 1,
      menu: 0,
      plain: 1,
      art: 1,
      key: 0,
      find: 0,
    };
    for (const [id, count] of Object.entries(asks)) {
      const { effect } = await described('click', { selector: `#${id}` });
      const { role, name, program, window, url, bounds } = effect.target;
      const read = () => place.targets.at(middle(bounds), never);
      await expect.poll(read, { message: id }).toMatchObject({ role, name, program, window, url });
      const target = await read();
      expect(Math.abs(target.bounds!.x - bounds.x) + Math.abs(target.bounds!.y - bounds.y), id).toBeLessThan(
        4,
      );
      expect(risksOf(effect), id).toEqual(risksOf({ ...effect, target }));
      expect(risksOf(effect), id).toHaveLength(count);
    }
  });

  test('the element is scrolled into view, and marked in screenshot pixels', async () => {
    await show(`<button style="margin:3000px 500px" onclick="report('hit')">Far</button>`);
    const { mark, summary } = await described('click', { text: 'Far' });
    expect(summary).toBe(`Click the button “Far” on 127.0.0.1:${site.port}`);
    await mouse({ x: Math.round(mark.at.x * 1.25), y: Math.round(mark.at.y * 1.25) });
    await reported().toEqual(['hit']);
  });

  test.each([
    ['a ticking clock', 'clock.textContent = Date.now()', false],
    ['a new name', "b.textContent = 'Pay 90'", true],
    ['a twin in its place', 'b.replaceWith(b.cloneNode(true))', true],
    ['a new address', "history.pushState(0, '', '/else')", true],
    ['a reload', 'location.reload()', true],
  ])('recheck after %s', async (_, change, stale) => {
    await show(
      `<p id="clock">0</p><button id="b" onclick="report('paid')">Pay 9</button><button onclick="${change}">Change</button>`,
    );
    const { action } = await described('click', { selector: '#b' });
    await say('click', { text: 'Change' });
    expect((await action.recheck!(never)) !== null).toBe(stale);
    expect(
      await action.run(runContext()).then(
        () => false,
        () => true,
      ),
    ).toBe(stale);
    await reported().toEqual(stale ? [] : ['paid']);
  });
});

describe('dialogs', () => {
  test('a confirm waits for an answer that is judged by its text', async () => {
    await show(`<button onclick="report(confirm('Delete 40 files?'))">Tidy</button>`);
    expect(await say('click', { text: 'Tidy' })).toContain('A dialog is open: “Delete 40 files?”');
    expect(await say('get_content')).toContain('Delete 40 files?');
    await expect(say('click', { text: 'Tidy' })).rejects.toThrow('"OK" or "Cancel"');
    await expect(say('navigate', { url: site.url('/other') })).rejects.toThrow('A dialog is open');
    expect(risksOf((await tools.call('browser_click', { text: 'Cancel' })).description.effect)).toEqual([]);
    await say('click', { text: 'Tidy' });
    expect(risksOf((await tools.call('browser_click', { text: 'OK' })).description.effect)).toEqual([
      'deletes',
    ]);
    await reported().toEqual([false, true]);
  });

  test('one answered with the keyboard makes a waiting answer stale', async () => {
    await show(`<button onclick="report(confirm('First?')); report(confirm('Second?'))">Ask</button>`);
    await say('click', { text: 'Ask' });
    const { action } = await described('click', { text: 'OK' });
    await until(async () => {
      if (await action.recheck!(never)) return true;
      await press('Escape');
      return until(() => action.recheck!(never), 'the answer', 2000).catch(() => false);
    });
    await expect(action.run(runContext())).rejects.toThrow('no longer open');
    await expect.poll(() => say('get_content')).toContain('Second?');
    await say('click', { text: 'Cancel' });
    await reported().toEqual([false, false]);
  });

  test('alerts are told and closed, prompts are filled, and leaving asks', async () => {
    await show(
      `<button onclick="alert('Saved'); report(prompt('Name?')); onbeforeunload = (e) => e.preventDefault()">Ask</button>`,
    );
    expect(await say('click', { text: 'Ask' })).toMatch(/alert, now closed: “Saved”.*Name\?/s);
    await say('type', { selector: 'dialog', text: 'Ada' });
    await say('click', { text: 'OK' });
    await reported().toEqual(['Ada']);
    expect(await say('navigate', { url: site.url('/other') })).toContain('Leave site?');
    expect(await say('click', { text: 'Leave' })).toContain('“Other”');
  });

  test('one that opens as the page loads hangs nothing', async () => {
    expect((await show(`<script>report(confirm('Stay?'))</script>`)).text).toContain('Stay?');
    await say('click', { text: 'OK' });
    await reported().toEqual([true]);
  });
});

describe('tabs and downloads', () => {
  test('pop-ups become the current tab, and the keyboard and the tools agree on which that is', async () => {
    await show(
      `<a href="/other" target="_blank">Tab</a> <button onclick="window.open('/pop', '', 'width=400,height=300')">Window</button>`,
    );
    site.pages['/pop'] = `<title>Pop</title><button onclick="window.close()">Done</button>`;
    expect(await say('click', { text: 'Window' })).toContain('Tab 1 opened.\nTab 1: “Pop”');
    expect(await say('click', { text: 'Done' })).toContain('The tab closed.\nPage: “Test”');
    expect(await say('click', { text: 'Tab' })).toContain('Tab 1 opened.\nTab 1: “Other”');
    await press('ctrl+1');
    await expect.poll(() => say('list_tabs')).toMatch(/0: “Test” \S+ \(in front\)\n1: “Other” \S+$/);
    await say('switch_tab', { index: 1 });
    await place.display.findWindow('Other');
    expect(await say('new_tab', { url: site.url('/pop') })).toContain('Tab 2: “Pop”');
    await expect(say('switch_tab', { index: 3 })).rejects.toThrow('Use 0 to 2');
    await say('close_tab', { index: 0 });
    expect(await say('close_tab')).toContain('Page: “Other”');
  });

  test('downloads land in the work folder and replace nothing', async () => {
    site.pages['/file'] = (_, response) =>
      response.writeHead(200, { 'content-disposition': 'attachment; filename="-report.csv"' }).end('new');
    writeFileSync(join(tools.workFolder, 'report.csv'), 'old');
    await show('<a href="/file">Get</a>');
    expect(await say('click', { text: 'Get' })).toContain(`Downloaded ${tools.workFolder}/report (2).csv`);
    expect(await say('navigate', { url: site.url('/file') })).toContain('report (3).csv');
    const read = (name: string) => readFileSync(join(tools.workFolder, name), 'utf8');
    expect(readdirSync(tools.workFolder).sort().map(read)).toEqual(['new', 'new', 'old']);
  });
});

describe('files and the browser’s own pages', () => {
  test('a file is judged as a read of its real path, and cannot pull in others that would ask', async () => {
    const at = (name: string) => join(tools.workFolder, name);
    const elsewhere = join(tempFolder(), 'diary.txt');
    mkdirSync(at('.ssh'));
    for (const path of [at('.ssh/key.txt'), elsewhere, join(tools.dataFolder, 'own.txt')])
      writeFileSync(path, 'PRIVATE');
    writeFileSync(at('plain.txt'), 'PLAIN');
    symlinkSync(at('.ssh/key.txt'), at('link.txt'));
    const sources = ['plain.txt', '.ssh/key.txt', 'link.txt', elsewhere, join(tools.dataFolder, 'own.txt')];
    writeFileSync(
      at('a.html'),
      `<a href="link.txt">Next</a>${sources.map((src) => `<iframe src="${src}"></iframe>`).join('')}`,
    );
    expect((await described('navigate', { url: `file://${at('link.txt')}` })).effect).toEqual({
      type: 'file',
      operation: 'read',
      path: at('link.txt'),
      realPath: at('.ssh/key.txt'),
    });
    await say('navigate', { url: at('a.html') });
    const content = await say('get_content');
    expect(content).toContain('PLAIN');
    expect(content).not.toContain('PRIVATE');
    expect(await say('click', { text: 'Next' })).toContain('was not loaded');
    expect(await say('get_content').catch((error) => error.message)).not.toContain('PRIVATE');
  });

  test('a page of the browser’s own, opened with the keyboard, is not read', async () => {
    await show('Source');
    await press('ctrl+h');
    await expect.poll(() => say('list_tabs')).toMatch(/chrome:\/\/history\S* \(in front\)/);
    await expect(say('get_content')).rejects.toThrow('do not read or work');
    await say('close_tab');
  });
});

test.each([
  ['goes round the hold is closed', 'function send() {}; kept = send.bind(socket)', 0],
  ['is held stays', '', 1],
])('a socket that was there before Deskhand’s script and %s', async (_, more, open) => {
  const sockets = new wsServer({ server: site.server });
  onTestFinished(() => {
    for (const client of sockets.clients) client.terminate();
    sockets.close();
  });
  await show(`<script>socket = new WebSocket('ws://127.0.0.1:${site.port}/'); ${more}</script>`);
  const { browser, page } = await (tools.tool.requests as any).tab(never);
  await page.waitForFunction('socket.readyState === 1');
  const cdp = await browser.session(page);
  await closeUnheldSockets((method, params) => cdp.send(method, params));
  expect(await page.evaluate('Number(socket.readyState === 1)')).toBe(open);
});

/** Until the test ends, refuses all that is held, or leaves it waiting. Gives the list of it. */
function holdAll({ answers = true } = {}) {
  const held: string[] = [];
  const requests = tools.tool.requests!;
  requests.decideWith({
    blocks: () => false,
    doubtsRead: (url, isPage) => isPage && url.includes('/act'),
    async decide(request) {
      held.push(request.method);
      if (answers) await request.refuse();
    },
  });
  onTestFinished(() => requests.decideWith(undefined as any));
  return held;
}

test('a service worker is no way round the hold, also when it has been stopped', async () => {
  const sockets = new wsServer({ server: site.server });
  onTestFinished(() => {
    for (const client of sockets.clients) client.terminate();
    sockets.close();
  });
  site.pages['/app/worker'] = (_, response) =>
    response.writeHead(200, { 'content-type': 'text/javascript' }).end(`
      onfetch = (event) => event.respondWith(event.preloadResponse.then((got) => got ?? fetch(event.request)));
      onmessage = () => new WebSocket('ws://127.0.0.1:${site.port}/').onopen = ({ target }) => target.send('x')`);
  await show(`<form action=/app/act target=inner><button>Excluir</button></form><iframe name=inner></iframe>
    <script>navigator.serviceWorker.register('/app/worker').then((got) => (app = got))</script>`);
  const { browser, page } = await (tools.tool.requests as any).tab(never);
  await page.waitForFunction(`window.app?.active?.state === 'activated'`);
  expect(await page.evaluate(`'backgroundFetch' in app`)).toBe(false);
  const cdp = await browser.session(page);
  await cdp.send('ServiceWorker.enable');
  const held = holdAll();
  for (const [index, first] of ['', 'app.navigationPreload.enable()'].entries()) {
    await page.evaluate(first);
    await cdp.send('ServiceWorker.stopAllWorkers');
    await say('click', { text: 'Excluir' });
    await expect.poll(() => held).toEqual(Array(index + 1).fill('GET'));
  }
  await page.evaluate('app.active.postMessage(1)');
  await expect.poll(() => held.at(-1)).toBe('WebSocket');
  expect(site.visits).not.toContain('/app/act');
  await page.evaluate('app.unregister()');
});

describe('lifetime', () => {
  test('a tab that has crashed says so, and works again once it is reloaded', async () => {
    await show('Whole');
    const { browser, page } = await (tools.tool.requests as any).tab(never);
    (await browser.session(page)).send('Page.crash').catch(() => {});
    await until(() => browser.crashed.has(page));
    await expect(say('get_content')).rejects.toThrow('The tab has crashed');
    await say('go', { to: 'reload' });
    expect(await say('get_content')).toContain('Whole');
  });

  test('the next task gets the same page, and another Deskhand gets its tabs back', async () => {
    await show('<input id="a">');
    await say('type', { selector: '#a', text: 'kept' });
    await tools.tool.close!(false);
    await tools.close();
    tools = await place.task();
    expect(await say('get_content')).toContain('= "kept"');
    for (const n of [1, 2]) await say('new_tab', { url: site.url(`/other?${n}`) });
    await tools.close();
    tools = await place.task(createBrowserTool(new Keepers()));
    expect(await say('navigate', { url: site.url('/other') })).toContain('has been restarted');
    for (const path of [`/page${pages}`, '/other?1', '/other?2'])
      await expect.poll(() => say('list_tabs')).toContain(path);
  });

  test('a tab that comes back is held from its first request on, and nothing is fetched twice', async () => {
    const got: string[] = [];
    site.pages['/act'] = (_, response) => void response.end(`${got.push('POST')}`);
    // It is slow, so that its tab comes back after the first one is ready.
    site.pages['/early'] = async (_, response) => {
      await sleep(300);
      response
        .writeHead(200, { 'content-type': 'text/html', 'cache-control': 'no-store' })
        .end(`${got.push('GET')}<script>fetch('/act', { method: 'POST' })</script>`);
    };
    await say('new_tab', { url: site.url('/early') });
    await expect.poll(() => got).toEqual(['GET', 'POST']);
    got.length = 0;
    await tools.close();
    tools = await place.task(createBrowserTool(new Keepers()));
    const held = holdAll();
    site.pages['/after'] = async (_, response) => {
      await until(() => held.length);
      response.writeHead(200, { 'content-type': 'text/html' }).end('<title>After</title>Text');
    };
    expect(await say('navigate', { url: site.url('/after') })).toMatch(/^.*its tabs.\nTab \d+: “After”/);
    await expect.poll(() => [held, got]).toEqual([['POST'], ['GET']]);
  });

  test('a browser that the person closed ends, and is started again with its logins and no old tabs', async () => {
    await show(`<script>document.cookie = 'who=ada'</script>`);
    const pid = (await place.display.run('xdotool', 'getactivewindow', 'getwindowpid')).trim();
    expect(existsSync(`/proc/${pid}`)).toBe(true);
    await press('ctrl+shift+w');
    await expect.poll(() => say('list_tabs')).toBe('The browser is closed.');
    await expect.poll(() => existsSync(`/proc/${pid}`)).toBe(false);
    await expect(say('click', { text: 'a' })).rejects.toThrow('it was closed');
    expect((await show('<script>document.write(document.cookie)</script>')).text).toContain('who=ada');
    expect((await say('list_tabs')).split('\n')).toHaveLength(1);
  });

  test('one that is still quitting is not said to have been restarted', async () => {
    expect(await say('close_tab')).toContain('The browser is closed.');
    expect(await say('navigate', { url: site.url('/other') })).toMatch(/^Page: “Other”/);
  });

  test('when its pipe closes, as when Deskhand is killed, it ends and sends nothing that was held', async () => {
    await show('');
    const held = holdAll({ answers: false });
    const { browser, page } = await (tools.tool.requests as any).tab(never);
    await page.evaluate(`fetch('/last', { method: 'POST' }); navigator.sendBeacon('/last')`);
    await expect.poll(() => held).toEqual(['POST', 'POST']);
    await browser.context.browser().close();
    await browser.ended;
    expect(site.visits).not.toContain('/last');
  });
});
