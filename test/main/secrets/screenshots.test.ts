import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Transformer } from '@napi-rs/image';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { picturesIn } from '../../../src/main/history/source.ts';
import type { SecretPlaces } from '../../../src/main/screen/accessibility/queries.ts';
import { openScreen } from '../../../src/main/screen/screen.ts';
import { createRedactor } from '../../../src/main/secrets/redactor.ts';
import type { Size } from '../../../src/shared/geometry.ts';
import { calls, computer, say, tool } from '../../support/api/index.ts';
import { launchChromium, launchFirefox } from '../../support/browsers.ts';
import { startDisplay, type TestDisplay } from '../../support/display.ts';
import { withHarness } from '../../support/harness.ts';
import { type Site, startSite } from '../../support/site.ts';
import { only } from '../sandbox/support.ts';

const SECRET = 'Canary-7Q2-wombat!';
const h = withHarness({ env: { DESKHAND_SECRET_PIN: SECRET } });
const typePin = computer('type', { text: '{{secret:PIN}}' });
const click = (x: number, y: number) => computer('left_click', { coordinate: [x, y] });
let display: TestDisplay;
let site: Site;

/** Only the secret is ever red, so a picture that shows any of it has red pixels. */
const STYLE =
  '<style>::placeholder{color:red;opacity:1}input,b,select{color:red;caret-color:#000;font:24px sans-serif}input,button{position:absolute;left:20px;width:400px;height:40px}</style>';

beforeAll(async () => {
  display = await startDisplay({ bus: true });
  site = await startSite({
    '/': `<title>Shop</title>${STYLE}<form action=/found><input name=q aria-label=Code style="top:20px;text-transform:uppercase"></form>`,
    '/found': `<title>Found</title>${STYLE}<p style="margin-top:200px">Nothing was found for <b>${SECRET}</b> in the shop.</p>
      <select><option>Key ${SECRET}</select><select size=2><option>${SECRET}</select>
      <input aria-label=Again placeholder="${SECRET}" style="top:20px;width:260px"><div style="height:3000px"></div>`,
    '/login': `<title>Login</title>${STYLE}<input id=p type=password aria-label=Password style="top:20px;color:#000">
      <button style="top:100px" onclick="p.type='text';p.style.color='red'">Show</button>
      <button style="top:180px" onclick="location='/'">Help</button>`,
  });
});
afterAll(async () => {
  await site.stop();
  await display.stop();
});

const run = (change = {}) => h.finish({ desktop: { type: 'display', ...display.address }, ...change });

/** How many red and how many covered pixels a picture has. */
async function countIn(bytes: Uint8Array, { width, height }: Size) {
  const raw = await new Transformer(bytes).rawPixels();
  const count = { red: 0, covered: 0 };
  for (let at = 0; at < raw.length; at += raw.length / (width * height)) {
    const [r, g, b] = [raw[at]!, raw[at + 1]!, raw[at + 2]!];
    if (r > 230 && g < 40 && b < 40) count.red++;
    if (r === 0x6a && g === 0x73 && b === 0x80) count.covered++;
  }
  return count;
}

async function pixels(session: string) {
  const pictures = picturesIn(await h.core.store.shownEvents(session));
  return Promise.all(pictures.map(async (each) => countIn((await h.core.store.blobs.get(each.hash))!, each)));
}

async function expectCovered(session: string, most = 60_000) {
  const counts = await pixels(session);
  expect(counts.map(({ red }) => red)).toEqual(counts.map(() => 0));
  expect(counts.at(-1)!.covered).toBeGreaterThan(500);
  expect(counts.at(-1)!.covered).toBeLessThan(most);
}

const BROWSERS = [
  ['Chromium', launchChromium, ['--kiosk', '--force-renderer-accessibility']],
  ['Firefox', launchFirefox, ['--kiosk']],
] as const;

test.each(BROWSERS)(
  '%s: a typed secret is covered once revealed, in a field, and on the next page',
  async (_, launch, flags) => {
    const browser = launch(display, site, '/login', [...flags]);
    onTestFinished(() => browser.stop());
    await display.findWindow('Login');
    h.api.script(calls(click(100, 40), typePin, click(100, 120)), say('Done'));
    const revealed = await run();
    expect(revealed.outcomes()).toEqual(['done', 'done', 'done']);
    await expectCovered(revealed.id);

    // Another process goes on covering it.
    await h.restart();
    const zoom = computer('zoom', { region: [0, 0, 640, 400] });
    const next = [click(100, 200), computer('wait', { duration: 1 }), click(100, 40), typePin, zoom];
    h.api.script(
      calls(...next),
      calls(computer('key', { text: 'Return' }), computer('wait', { duration: 1 })),
      say('Done'),
    );
    const typed = await run();
    expect(typed.outcomes()).toEqual(Array(7).fill('done'));
    expect(site.visits.splice(0)).toContain('/found?q=Canary-7Q2-wombat%21');
    await expectCovered(typed.id);
  },
  120_000,
);

test('the browser tools’ pictures, and the picture on a card, cover it too', async () => {
  const enter = (text: string) => tool('browser_type', { selector: 'input', text, clear: false });
  h.api.script(
    calls(tool('browser_navigate', { url: site.url() }), enter('{{secret:PIN}}'), enter('\n')),
    say('Done'),
  );
  const task = await h.start({ kinds: { browser: 'ask' }, desktop: only(`127.0.0.1:${site.port}`) });
  const cards = [];
  for (const index of [0, 1, 2]) {
    cards.push(await task.event('approval_requested', index));
    task.controls.answer({ id: cards[index].id, decision: 'approve' });
  }
  await task.ended;
  expect(cards[1].findings[0].reason).toContain('is covered in screenshots');
  expect(task.outcomes()).toEqual(['done', 'done', 'done']);
  await expectCovered(task.id, 150_000);
}, 120_000);

test('Mousepad: it is covered as it moves and is cut short, and all of a frozen program is', async () => {
  const styles = join(display.home, '.config', 'gtk-3.0');
  mkdirSync(styles, { recursive: true });
  writeFileSync(
    join(styles, 'gtk.css'),
    'textview, textview text { color: red; caret-color: black; font-size: 24px }',
  );
  const editor = display.launch('mousepad');
  onTestFinished(() => editor.stop());
  await display.findWindow('Mousepad');
  const key = (text: string, repeat = 1) => computer('key', { text, repeat });
  h.api.script(calls(typePin, key('BackSpace', 4), key('Home'), key('Return', 3)), say('Done'));
  const task = await run();
  expect(task.outcomes()).toEqual(['done', 'done', 'done', 'done']);
  await expectCovered(task.id);

  editor.child.kill('SIGSTOP');
  h.api.script(say('Done'));
  await expectCovered((await run()).id, Number.POSITIVE_INFINITY);
}, 120_000);

test('xterm: it asks first and says why, unless the secret is tied to it and the task is never to ask', async () => {
  const terminal = display.launch('xterm', ['-T', 'Plain', '-e', 'cat']);
  onTestFinished(() => terminal.stop());
  await display.findWindow('Plain');
  await h.core.secrets.save({ name: 'tied', value: 'for-xterm', program: 'xterm', place: 'memory' });
  h.api.script(calls(computer('type', { text: '{{secret:tied}}' }), typePin), say('Done'));
  const task = await h.start({ desktop: { type: 'display', ...display.address } });
  const card = await task.event('approval_requested');
  expect(card).toMatchObject({
    step: 2,
    reason: expect.stringContaining('XTerm does not say where its text is'),
  });
  task.controls.answer({ id: card.id, decision: 'deny' });
  await task.ended;
  expect(task.outcomes()).toEqual(['done', 'denied']);
}, 60_000);

test('a place stays covered for one more picture when its program moves on before the screen does', async () => {
  const screen = await openScreen(h.display.address, { capture: 'auto' });
  onTestFinished(() => screen.close());
  let places = [{ x: 100, y: 100, width: 200, height: 30 }];
  const reading = { mayShow: async () => places.length > 0, find: async () => places };
  screen.cover(createRedactor([]), reading as unknown as SecretPlaces);
  async function covered() {
    const picture = await screen.picture({ width: 1280, height: 800 }, new AbortController().signal);
    return (await countIn(picture.bytes, picture)).covered;
  }
  expect(await covered()).toBe(6000);
  places = [];
  expect([await covered(), await covered()]).toEqual([6000, 0]);
});
