import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readAddress } from '../../../../src/main/tools/browser/addresses.ts';
import { excerpt } from '../../../../src/main/tools/browser/content.ts';
import { safeName } from '../../../../src/main/tools/browser/downloads.ts';
import { browserTool } from '../../../../src/main/tools/browser/index.ts';
import { planLaunch } from '../../../../src/main/tools/browser/launch.ts';
import { pipeTransport } from '../../../../src/main/tools/browser/pipe.ts';
import { tempFolder } from '../../../support/temp.ts';
import { openTool, toolContext } from '../../../support/tools.ts';

const SEEDED = { seed: 5, numRuns: 200 };

/** Makes a script the only `chromium` there is. */
function fakeChromium(script: string) {
  const bin = tempFolder();
  writeFileSync(join(bin, 'chromium'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  vi.stubEnv('PATH', `${bin}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test.each([
  ['example.test/a b', 'https://example.test/a%20b'],
  ['localhost:3000', 'http://localhost:3000/'],
  ['example.test:8443/x', 'https://example.test:8443/x'],
  [' HTTP://Example.test ', 'http://example.test/'],
  ['/tmp/a/../b.html', 'file:///tmp/b.html'],
  ['about:blank', 'about:blank'],
])('%s is read as %s', (given, href) => expect(readAddress(given).href).toBe(href));

test.each([
  'javascript:alert(1)',
  ' Java\nScript:alert(1)',
  'view-source:file:///tmp/a',
  'chrome://settings',
  'about:settings',
  'data:text/html,a',
  'file://elsewhere/a',
  'file:///a%2Fb',
  'file:///a%00',
  'two words',
  '',
])('%j is refused', (given) => expect(() => readAddress(given)).toThrow(/not an address|do not open/));

test('a download’s name is always a plain, visible file name', () => {
  expect(safeName('../.bashrc')).toEqual({ stem: '_', extension: '.bashrc' });
  expect(safeName('.bashrc')).toEqual({ stem: 'bashrc', extension: '' });
  expect(safeName('報告\u202e.tar.gz')).toEqual({ stem: '報告', extension: '.tar.gz' });
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.string({ unit: 'binary', minLength: 100 })), (suggested) => {
      const { stem, extension } = safeName(suggested);
      expect(stem + extension).toMatch(/^[^./\s-][^/\p{C}]*$/u);
      expect(Buffer.byteLength(`${stem} (9999)${extension}`)).toBeLessThan(255);
    }),
    SEEDED,
  );
});

test('excerpts keep to their length, and together are the whole', () => {
  const piece = fc.constantFrom('[e12 button "Save"]', '😀', 'word ', '\n', '[e');
  fc.assert(
    fc.property(fc.array(piece, { size: 'large' }), fc.integer({ min: 50, max: 200 }), (pieces, length) => {
      const text = pieces.join('');
      let joined = '';
      for (let more = true; more; ) {
        const part = excerpt(text, joined.length, length);
        expect(part.length).toBeLessThanOrEqual(length);
        more = part.includes('More follows');
        joined += part.replace(/\n\[More follows.*/, '');
      }
      expect(joined).toBe(text);
    }),
    SEEDED,
  );
});

test('the pipe delivers messages that arrive cut anywhere, and closes on nonsense', async () => {
  const output = new PassThrough();
  const transport = pipeTransport(new PassThrough(), output, () => {});
  const seen: unknown[] = [];
  transport.onmessage = (message) => seen.push(message);
  transport.onclose = () => seen.push('closed');
  for (const byte of Buffer.from('{"id":1,"result":"電"}\0{"id":2}\0what\0')) output.write(Buffer.of(byte));
  await expect.poll(() => seen).toEqual([{ id: 1, result: '電' }, { id: 2 }, 'closed']);
});

test('without a usable Chromium, or on another machine, the tools are left out with the reason', async () => {
  const { context, close } = await toolContext();
  onTestFinished(close);
  const { desktop } = context;
  const remote = { ...desktop, reach: { ...desktop.reach, remote: true } };
  expect(await browserTool.open({ ...context, desktop: remote })).toContain('another machine');
  fakeChromium('exec /snap/bin/chromium "$@"');
  vi.stubEnv('PATH', process.env.PATH!.split(':')[0]);
  expect(await browserTool.open(context)).toContain('Snap');
  vi.stubEnv('PATH', tempFolder());
  expect(await browserTool.open(context)).toContain('neither Chromium nor Chrome is installed');
});

test('each display has its own profile, no port is opened, and only root goes without the sandbox', async () => {
  const { context, close } = await toolContext();
  onTestFinished(close);
  const plan = (display: string) => planLaunch({ ...context.desktop, address: { display } }, '/data') as any;
  expect([':1', ':1.0', ':2'].map((display) => plan(display).profile)).toEqual(
    ['_1', '_1', '_2'].map((name) => `/data/browsers/${name}`),
  );
  expect(plan(':1').command.join(' ')).not.toContain('debugging-port');
  expect(plan(':1').command.includes('--no-sandbox')).toBe(process.getuid!() === 0);
});

test('bad input and a browser that will not start are explained', async () => {
  fakeChromium('echo "FATAL: No usable sandbox!" >&2; exit 1');
  const tools = await openTool(browserTool);
  onTestFinished(tools.close);
  expect(tools.tool.definitions).toHaveLength(19);
  expect(() => tools.parse('browser_click', { text: ' ' })).toThrow('Give a selector or a text');
  expect(() => tools.parse('browser_switch_tab', { index: -1 })).toThrow('index');
  expect(() => tools.parse('browser_type', { selector: 'a', text: '\b' })).toThrow('which no key types');
  await expect(tools.call('browser_navigate', { url: 'about:blank' })).rejects.toThrow(
    'did not start (FATAL: No usable sandbox!)',
  );
});
