import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { pdf } from '../../../../bench/jobs/props.ts';
import { type Site, startSite } from '../../../support/site.ts';
import type { ToolHarness } from '../../../support/tools.ts';
import { existingDisplay, refIn, SECRET } from './support.ts';

let site: Site;
let place: Awaited<ReturnType<typeof existingDisplay>>;
let tools: ToolHarness;
let pages = 0;

beforeAll(async () => {
  site = await startSite({ '/late': (_, response) => void setTimeout(() => response.end('Fetched'), 150) });
  place = await existingDisplay(site);
  tools = await place.task();
  writeFileSync(join(tools.workFolder, 'receipt.txt'), 'paid');
});
afterAll(async () => {
  await tools?.close();
  await place?.stop();
  await site?.stop();
});

const raw = async (name: string, input: object = {}) => (await tools.call(`browser_${name}`, input)).text;
const say = async (name: string, input: object = {}) => (await raw(name, input)).replace(/\[e\d+ /g, '[');
const reported = () => expect.poll(() => site.reports);

function show(html: string) {
  const path = `/page${++pages}`;
  site.pages[path] = `<title>Test</title>${html}`;
  site.reports.length = 0;
  return raw('navigate', { url: site.url(path) });
}

describe('a result says what changed', () => {
  test('at once, after a request or a timer, or not at all', async () => {
    await show(`<p id="news">None</p><script>const tell = (text) => (news.textContent = text)</script>
      <button onclick="tell('Now')">A</button><button onclick="fetch('/late').then((r) => r.text()).then(tell)">B</button>
      <button onclick="setTimeout(tell, 400, 'Timed')">C</button><button>D</button>
      <form><input aria-label="Mail" type="email" value="x"><button>E</button></form>`);
    for (const [text, told] of Object.entries({
      A: '+ Now',
      B: '+ Fetched',
      C: '+ Timed',
      D: 'Nothing changed in the page’s text.',
    }))
      expect(await say('click', { text })).toBe(`Clicked.\n${told}`);
    expect(await say('click', { text: 'E' })).toMatch(/The browser refuses “Mail”: .*@/);
  });

  test.each([
    ['draws its rows anew', 'list.innerHTML = names.map(row).join("")'],
    [
      'hands its rows on',
      'list.lastChild.remove(); names.forEach((name, n) => (list.children[n].firstChild.data = name))',
    ],
  ])('a ref keeps to its row in a list that %s', async (_, draw) => {
    const page = await show(`<div id="list"></div><script>let names = ['Tea', 'Jam', 'Oil'];
      const row = (name) => '<p>' + name + '<button>Drop</button></p>';
      list.innerHTML = names.map(row).join('');
      list.onclick = ({ target }) => { const name = target.previousSibling.data; report(name);
        names = names.filter((each) => each !== name); ${draw} }</script>`);
    const [tea, jam] = ['Tea', 'Jam'].map((name) => new RegExp(`${name} \\[(e\\d+)`).exec(page)![1]);
    expect(await say('click', { selector: tea })).toBe('Clicked.\n- Tea [button "Drop"]');
    await expect(say('click', { selector: tea })).rejects.toThrow('no longer on show');
    await say('click', { selector: jam });
    await reported().toEqual(['Tea', 'Jam']);
  });
});

test('a page reads as it looks, whatever its components pretend', async () => {
  const page = await show(`<x-field><input aria-label="Name"></x-field><h2></h2>
    <p><span style="margin-right: 9px">12</span><span>34</span><b>5</b></p><canvas></canvas>
    <table><tr><td><td>Tea<td><td>3<td><td><tr><td><td></table>
    <script>Object.defineProperty(document.querySelector('x-field'), 'childNodes', { value: [] })</script>`);
  expect(page.replace(/e\d+ /, '').split('\n').slice(1)).toEqual([
    '[field "Name"]',
    '12 345',
    '(a drawing, which only a screenshot shows)',
    '| Tea | | 3',
  ]);
});

test('a panel that is put away is not read, and a page whose body has no size has a picture', async () => {
  const page =
    await show(`<style>body > * { position: absolute } .dot { width: 1px; height: 1px; overflow: hidden }</style>
    <div style="left: -9999em"><button>Smile</button></div><div class="dot"><a href="/">Frown</a></div>
    <p class="dot">Tools</p><p class="dot"><input type="checkbox" aria-label="Minor"></p><button>Save</button>`);
  expect(page.replace(/e\d+ /g, '').split('\n').slice(1)).toEqual([
    'Tools',
    '[checkbox "Minor"]',
    '[button "Save"]',
  ]);
  expect((await tools.call('browser_screenshot', {})).content[0].height).toBeGreaterThan(100);
});

test('an app that starts blank is waited for', async () => {
  site.pages['/app.js'] = (_, response) =>
    response.end('setTimeout(() => document.body.append("Ready"), 700)');
  expect(await show('<body><script src="/app.js"></script>')).toMatch(/\nReady$/);
});

test('a list that the page draws is picked from as it is drawn, and a slider takes a number', async () => {
  const page =
    await show(`<label for="city">City</label><select id="city" hidden><option>Oslo<option>Lima</select>
    <div role="combobox" onclick="open_.hidden = false"><span role="textbox">Oslo</span></div>
    <div id="open_" role="listbox" hidden onclick="report(city.value = event.target.textContent); hidden = true"><p role="option">Lima</div>
    <button onclick="report('button')">Riga</button><input type="range" aria-label="Volume" step="10" onchange="report(value)">`);
  expect(page).toMatch(/\n\[e\d+ select "City" = "Oslo" \(Oslo \| Lima\)\]\n/);
  expect(await say('type', { selector: 'City', text: 'Lima' })).toContain('[select "City" = "Lima"');
  await expect(say('type', { selector: '#city', text: 'Riga' })).rejects.toThrow('Nothing on show matches');
  await expect(say('type', { selector: 'Riga', text: 'x' })).rejects.toThrow('is on show, but is no field');
  await expect(say('type', { selector: 'Volume', text: '83' })).rejects.toThrow('one of its steps');
  await say('type', { selector: 'Volume', text: '80' });
  await reported().toEqual(['Lima', '80']);
});

test('a group of radio buttons is picked from by its name, however the page gives that', async () => {
  const radios = (name: string) =>
    ['Yes', 'No']
      .map(
        (word) =>
          `<label><input type="radio" name="${name}" onchange="report(name + ' ${word}')">${word}</label>`,
      )
      .join('');
  await show(`<input aria-label="Ticket number"><fieldset><legend>Ticket</legend>${radios('a')}</fieldset>
    <p>Meal</p>${radios('b')}<div role="radiogroup" aria-label="Bus">${radios('c')}</div>`);
  for (const selector of ['Ticket', 'Meal', 'Bus']) await say('type', { selector, text: 'No' });
  await say('type', { selector: '[name=b]', text: 'Yes' });
  await expect(say('type', { selector: 'Meal', text: 'Fish' })).rejects.toThrow('none has that name');
  await reported().toEqual(['a No', 'b No', 'c No', 'b Yes']);
});

test('a field with no label is found by the name that the page’s text gives it', async () => {
  await show('<textarea name="wikitext" oninput="report(value)"></textarea>');
  await say('type', { selector: 'wikitext', text: 'a' });
  await reported().toEqual(['a']);
});

describe('clicks arrive', () => {
  test.each(['transform: scale(.75)', 'zoom: 1.4; padding: 30px', 'rotate: 160deg; margin-top: 1500px'])(
    'in a cross-site frame with %s',
    async (style) => {
      site.pages['/inner'] = `<button style="margin: 200px 0 0 380px" onclick="report('hit')">Pay</button>`;
      await show(
        `<iframe width="500" height="300" style="${style}" src="http://localhost:${site.port}/inner"></iframe>`,
      );
      await say('click', { text: 'Pay' });
      await reported().toEqual(['hit']);
    },
  );

  test('or are not called done', async () => {
    await show(`<iframe src="http://localhost:${site.port}/inner" width="500" height="300"></iframe>
      <button style="position: absolute; inset: 0 50% 40% 0" onclick="report('cover')">Cover</button>
      <button style="float: right" onpointerover="shield.hidden = false" onclick="report('shy')">Shy</button>
      <div id="shield" hidden style="position: fixed; inset: 0" onclick="report('shield')"></div>`);
    for (const text of ['Pay', 'Shy'])
      await expect(say('click', { text })).rejects.toThrow('would get the click');
    expect(site.reports).toEqual([]);
  });

  test('on a component with bare text, on a button that the press moves, and twice or by the right button', async () => {
    const page =
      await show(`<x-button>Save it</x-button><input onblur="this.after(Object.assign(document.createElement('h1'), { textContent: 'Required' }))" id="name">
      <button onclick="report('sent')">Send</button><p ondblclick="report(2)" oncontextmenu="report('menu'); return false">Cell</p>
      <script>document.querySelector('x-button').attachShadow({ mode: 'open' }).innerHTML = '<button onclick="report(1)"><slot></slot></button>'</script>`);
    for (const input of [{ text: 'Save it' }, { selector: refIn(page, 'Save it') }, { selector: 'x-button' }])
      await say('click', input);
    await say('click', { selector: '#name' });
    await say('click', { text: 'Send' });
    for (const how of ['double', 'right']) await say('click', { text: 'Cell', how });
    await reported().toEqual([1, 1, 1, 'sent', 2, 'menu']);
  });
});

describe('keys', () => {
  test('a secret fills a row of boxes, and none of it is told', async () => {
    await show(`${'<input maxlength="1" size="1">'.repeat(SECRET.length)}<input id="short" maxlength="6"><script>
      const boxes = [...document.querySelectorAll('[size]')];
      boxes.forEach((box, n) => (box.onkeyup = () => boxes[n + 1] ? setTimeout(() => boxes[n + 1].focus(), 20) : report(boxes.map((each) => each.value).join(''))))</script>`);
    const text = '{{secret:pin}}';
    expect(await say('type', { selector: 'input:first-of-type', text })).toMatch(/^Typed.\n/);
    await reported().toEqual([SECRET]);
    await expect(say('type', { selector: '#short', text })).rejects.toThrow('did not take all of the secret');
    expect(await say('get_content')).not.toContain('= "');
  });

  test('any character is a key, a long text can be read whole, and a list takes an option', async () => {
    await show(`<input aria-label="Name" onkeydown="report(event.key)"><textarea aria-label="Note"></textarea>
      <label>Size <select><option>S<option>M</select></label>`);
    await say('type', { selector: 'Name', text: 'é電' });
    await say('press', { keys: 'BackSpace' });
    expect(await say('press', { keys: 'shift+a', repeat: 2 })).toContain('"Name" = "éAA"');
    await reported().toEqual(['é', '電', 'Backspace', 'Shift', 'A', 'Shift', 'A']);
    const text = 'word '.repeat(400).trim();
    expect((await say('type', { selector: 'Note', text })).length).toBeLessThan(400);
    expect(await say('type', { selector: 'Size', text: 'M' })).toContain('Picked “M”');
    expect(await say('get_content')).toContain(text);
  });

  test('Enter in a pop-up that closes itself is done', async () => {
    site.pages['/pop'] =
      `<input onkeydown="event.key === 'Enter' && (opener.signed(value), window.close())">`;
    await show(
      `<script>signed = (who) => document.body.append('Hello ' + who)</script><button onclick="window.open('/pop', '', 'width=300')">In</button>`,
    );
    await say('click', { text: 'In' });
    expect(await say('type', { selector: 'input', text: 'Ada\n' })).toMatch(
      /^Typed.\nThe tab closed.\nPage: “Test”.*Hello Ada/s,
    );
  });
});

test('hover, scroll, drag, wait, and back and forward', async () => {
  await show(`<style>#menu a { display: none } #menu:hover a { display: block }</style><div id="menu">More<a href="/late">Inside</a></div>
    <p draggable="true" ondragstart="event.dataTransfer.setData('text', 'card')">Card</p>
    <p ondragover="return false" ondrop="setTimeout(() => this.append(' has ' + 'it'), 900); report(event.dataTransfer.getData('text'))">Column</p>
    <div id="feed" style="height: 50px; overflow: auto" onscroll="this.append('Loaded')"><p style="height: 80px"></div>`);
  expect(await say('scroll', { direction: 'down', selector: '#feed' })).toMatch(
    /^Scrolled to \d+%.\n\+ Loaded/,
  );
  await say('drag', { selector: 'Card', to: 'Column' });
  await reported().toEqual(['card']);
  expect(await say('wait', { text: 'has it' })).toContain('It is there.');
  expect(await tools.call('browser_wait', { text: 'Card', gone: true, seconds: 0 })).toMatchObject({
    failed: true,
  });
  expect(await say('hover', { selector: '#menu' })).toContain('+ [link "Inside" /late]');
  await say('click', { text: 'Inside' });
  expect(await say('go', { to: 'back' })).toContain('Column');
  expect(await say('go', { to: 'forward' })).toContain('Fetched');
  await expect(say('go', { to: 'forward' })).rejects.toThrow('no page to go forward to');
});

test('files reach a plain input, a hidden one, a button that makes its own, and a drop zone', async () => {
  await show(`<script>const got = async (how, [file]) => report(how + ' ' + file.name + ' ' + await file.text())</script>
    <p><label>Receipt <input type="file" onchange="got('plain', files)"></label>
    <p><span><button>Browse</button><input type="file" hidden onchange="got('hidden', files)"></span>
    <p><button onclick="Object.assign(document.createElement('input'), { type: 'file', onchange() { got('made', this.files) } }).click()">Upload</button>
    <p ondragover="return false" ondrop="got('drop', event.dataTransfer.files); return false">Drop here`);
  const paths = ['receipt.txt'];
  expect(await say('attach', { paths, selector: 'Receipt' })).toBe(
    'Attached.\n+ [file "Receipt" = "receipt.txt"]',
  );
  for (const selector of ['Browse', 'Upload', 'Drop here']) await say('attach', { paths, selector });
  expect(await say('click', { text: 'Upload' })).toContain('browser_attach');
  await expect(say('attach', { paths: ['none.txt'] })).rejects.toThrow('There is no file');
  await say('attach', { paths });
  await reported().toEqual(
    ['plain', 'hidden', 'made', 'drop', 'made'].map((how) => `${how} receipt.txt paid`),
  );
});

test('a script gives its value or its fault', async () => {
  await show('<p>One<p>Two');
  for (const script of ['document.querySelectorAll("p")', 'const a = await 1; return ["One", "Two"]'])
    expect(await say('run_script', { script })).toBe('It gave: ["One","Two"]');
  await expect(say('run_script', { script: 'nothing()' })).rejects.toThrow('nothing is not defined');
});

test('pictures of an element and of the whole page, and PDFs saved and read', async () => {
  site.pages['/bill'] = ({ method }, response) =>
    response.writeHead(200, { 'content-type': 'application/pdf' }).end(pdf([`Code ${method}-77`]));
  await show(
    `<form method="post" action="/bill"><button style="width: 100px; height: 40px; margin: 20px">Bill</button></form><p style="margin-top: 1500px">Far down`,
  );
  const picture = async (input: object): Promise<any> =>
    (await tools.call('browser_screenshot', input)).content[0];
  expect(await picture({ selector: 'Bill' })).toMatchObject({ width: 116, height: 56 });
  const whole = await picture({ whole: true });
  expect(whole.height).toBeGreaterThan(whole.width);
  await say('save_pdf', { path: 'page' });
  expect(readFileSync(join(tools.workFolder, 'page.pdf'), 'latin1')).toMatch(/^%PDF/);
  await expect(say('save_pdf', { path: 'page.pdf' })).rejects.toThrow('exists already');
  await say('click', { text: 'Bill' });
  expect(await say('get_content')).toContain('Code POST-77');
  await say('navigate', { url: join(tools.workFolder, 'page.pdf') });
  expect(await say('get_content')).toContain('Far down');
});
