import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Site, startSite } from '../../../support/site.ts';
import type { ToolHarness } from '../../../support/tools.ts';
import { existingDisplay, never, refIn } from './support.ts';

let site: Site;
let place: Awaited<ReturnType<typeof existingDisplay>>;
let tools: ToolHarness;

/** Gives every name that a form, a control, the document or the window has to hidden fields, images or both. */
const NAMING = `<script>{
const names = new Set();
for (let each of [HTMLFormElement.prototype, HTMLInputElement.prototype, document, window])
  for (; each; each = Object.getPrototypeOf(each)) for (const name of Object.getOwnPropertyNames(each)) names.add(name);
const [form, body, where] = [document.forms[0], document.body, location.hash];
form.onsubmit = (event) => { event.preventDefault(); report(new FormData(form).get('note')); };
const used = [...names].filter((name) => where.includes('id') ? /^(id|action|labels|name)$/.test(name) : name !== 'note');
const each = (html) => used.map(html).join('');
if (/fields|id/.test(where)) form.insertAdjacentHTML('beforeend', each((name) => '<input type=hidden name=' + name + '>'));
if (/images/.test(where)) body.insertAdjacentHTML('beforeend', each((name) => '<img hidden name=' + name + ' id=' + name + '>'));
}</script>`;
const PAGE = `<title>Order</title><div class=confirm><form id=order aria-labelledby=head style="padding: 20px">
<h2 id=head>Delete the order?</h2><label>Note <input name=note></label>
<select><option>Small<option>Large</select><button>Pay now</button></form></div>${NAMING}`;

beforeAll(async () => {
  site = await startSite(Object.fromEntries([0, 1, 2, 3].map((number) => [`/${number}`, PAGE])));
  place = await existingDisplay(site);
  tools = await place.task();
});
afterAll(async () => {
  await tools?.close();
  await place?.stop();
  await site?.stop();
});

/** Works the form in every way, and gives what Claude and the judge were told. */
async function work(path: string) {
  site.reports.length = 0;
  await tools.call('browser_navigate', { url: site.url(path) });
  const { text: content } = await tools.call('browser_get_content', {});
  const told: unknown[] = [content];
  for (const [name, input] of [
    ['type', { selector: 'Note', text: 'one\n' }],
    ['type', { selector: 'div input[name=note]', text: 'two' }],
    ['click', { text: 'Large' }],
    ['click', { selector: refIn(content, 'Pay now') }],
    ['get_content', { selector: '#order' }],
  ] as const) {
    const { text, description } = await tools.call(`browser_${name}`, input);
    told.push(text, description.effect);
  }
  told.push((await tools.parse('browser_click', { selector: '#order' }).describe(never)).effect);
  await expect(tools.call('browser_click', { selector: 'table button' })).rejects.toThrow(/table button/);
  await expect.poll(() => site.reports).toEqual(['one', 'two']);
  return JSON.parse(
    JSON.stringify(told)
      .replace(/\[e\d+/g, '[e')
      .replaceAll(site.url(path), ''),
  );
}

let plain: unknown;
test('the form is described in full when nothing is named', async () => {
  plain = await work('/0');
  expect(plain).toContainEqual(
    expect.objectContaining({
      target: expect.objectContaining({
        name: 'Note',
        submit: 'Pay now',
        form: expect.objectContaining({ name: 'Delete the order?', fields: ['Note'] }),
      }),
    }),
  );
});

test.each(['/1#id', '/2#fields', '/3#images'])('no name changes what is read or done at %s', async (path) => {
  expect(await work(path)).toEqual(plain);
});
