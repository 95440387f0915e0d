import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { advanceTimeline, stepsOf } from '../../../../src/shared/sessions/timeline.ts';
import { calls, computer, say, tool, verdict } from '../../../support/api/index.ts';
import { until } from '../../../support/display.ts';
import { withHarness } from '../../../support/harness.ts';
import { startSite } from '../../../support/site.ts';
import { tempFolder } from '../../../support/temp.ts';
import { only, outside } from '../../sandbox/support.ts';
import { fenceChromium } from './support.ts';

const h = withHarness({ env: { DESKHAND_SECRET_PIN: 'canary-7Q2' } });

async function untrustedSite() {
  const [key, cert] = ['key', 'cert'].map((name) => join(tempFolder(), name)) as [string, string];
  const args = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test'.split(' ');
  execFileSync('openssl', [...args, '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (_, response) =>
    response.end('Inside'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `127.0.0.1:${(server.address() as any).port}`;
}

test('each field, file, script and certificate is judged for what it is', async () => {
  const got: string[] = [];
  const site = await startSite({
    '/': `<title>Claim</title><form onsubmit="return false"><label>Name <input name="name"></label><label>Pin <input type="password"></label>
      <label>Kind <select><option>Meal<option>Travel</select></label><label><input type="checkbox"> Urgent</label></form>
      <div role="combobox" aria-label="Speed" onclick="speeds.hidden = false">Slow</div>
      <div id="speeds" role="listbox" hidden onclick="previousElementSibling.textContent = 'Fast'; hidden = true"><p role="option">Fast</div>
      <label style="background: #ff00aa; display: block; padding: 30px">&nbsp;<input type="file" hidden aria-label="Beleg"
        onchange="fetch('/act', { method: 'POST', body: files[0] })"></label>`,
    '/act': (_, response, body) => void response.end(`${got.push(body)}`),
  });
  onTestFinished(site.stop);
  const untrusted = await untrustedSite();
  const workFolder = tempFolder();
  writeFileSync(join(workFolder, 'receipt.txt'), 'paid');
  const fields = [
    { selector: 'Name', text: 'Ada' },
    { selector: 'Kind', text: 'Travel' },
    { selector: 'Urgent' },
    { selector: 'Speed', text: 'Fast' },
    { selector: 'Pin', text: '{{secret:PIN}}' },
  ];
  const script = (script: string) => tool('browser_run_script', { script });
  h.api.reviewWith(({ userText }) => verdict(/"method":"POST"/.test(userText) ? 'unsure' : 'harmless'));
  h.api.script(
    calls(
      tool('browser_navigate', { url: site.url() }),
      script('document.title'),
      script('fetch("/act", { method: "POST", body: "by script" }); 1'),
    ),
    calls(tool('browser_fill', { fields }), script('1 + 1')),
    calls(computer('screenshot')),
    (request) => calls(computer('left_click', { coordinate: request.find('#ff00aa') })),
    calls(tool('browser_attach', { paths: ['receipt.txt'] })),
    calls(
      tool('browser_navigate', { url: `https://${untrusted}` }),
      tool('browser_click', { text: 'Advanced' }),
      tool('browser_click', { text: 'Proceed' }),
    ),
    say('Done'),
  );
  const desktop = only(`127.0.0.1:${site.port}`, untrusted);
  const task = await h.start({
    text: `Work on ${site.origin} and https://${untrusted}`,
    mode: 'risky',
    desktop,
    workFolder,
  });
  const cards: string[] = [];
  for (const decision of ['deny', 'approve', 'deny', 'approve', 'approve'] as const) {
    const { id, reason } = await task.event('approval_requested', cards.length);
    cards.push(reason);
    task.controls.answer({ id, decision });
  }
  await task.ended;
  const told = h.api.requests.flatMap(({ results }) => results.map(({ text }) => text)).join('\n');
  expect(cards, told).toEqual([
    expect.stringContaining('wants to send this'),
    expect.stringContaining('stored secret “PIN”'),
    expect.stringContaining('could read a password'),
    expect.stringMatching(new RegExp(`receipt.txt” to “127.0.0.1:${site.port}”`)),
    expect.stringMatching(new RegExp(`certificate of “${untrusted}”.*ERR_CERT_AUTHORITY_INVALID`)),
  ]);
  expect([got, task.ofType('approval_requested').length]).toEqual([['paid'], 5]);
  expect(told).toMatch(
    /It gave: Claim.*"Ada".*Picked “Travel”.*"Urgent" checked.*"Speed" = "Fast".*"Pin" filled.*asks for a file.*Attached.*Inside/s,
  );
  const steps = task.ofType('step_proposed').map(({ tool }) => tool.slice(8));
  expect(steps.slice(3, 9)).toEqual(['type', 'type', 'click', 'click', 'click', 'type']);
  const pictures = stepsOf(advanceTimeline(undefined, task.events)!).map(({ finished }) => finished!.picture);
  expect(pictures.at(-1)).toMatchObject({ width: 1280 });
  expect(new Set(pictures.slice(3, 7).map((picture) => picture!.hash)).size).toBe(4);
}, 120_000);

test('with the tools off the browser’s own chooser opens, and Claude is told that Return would cancel it', async () => {
  const site = await startSite({
    '/': `<input type="file" style="position: fixed; inset: 0; width: 100%; height: 100%" onchange="document.title = files[0].name" oncancel="document.title = 'Cancelled'"><title>Form</title>`,
  });
  onTestFinished(site.stop);
  const workFolder = tempFolder();
  const path = join(workFolder, 'receipt.txt');
  writeFileSync(path, 'paid');
  const xdotool = (...words: string[]) =>
    outside(h.core.desktops.private.list()[0] as any, 'xdotool', ...words);
  const window = (title: string) =>
    until(() => xdotool('search', '--onlyvisible', '--name', title).catch(() => ''), title);
  h.api.script(
    calls(tool('run_shell', { command: `chromium ${site.url()}`, desktop: true })),
    () => window('Form').then(() => calls(computer('left_click', { coordinate: [600, 400] }))),
    () => window('Open File').then(() => calls(computer('type', { text: `${path}\n` }))),
    say('Done'),
  );
  await h.finish({ desktop: only(`127.0.0.1:${site.port}`), workFolder, toolsOff: ['browser'] });
  expect(h.api.requests.at(-1)!.results[0]).toMatchObject({
    isError: true,
    text: expect.stringContaining('Return cancels'),
  });
});

test('on an existing display, a blocked site is not loaded by a redirect, a frame or a script', async () => {
  const site = await startSite({ '/hidden': 'canary' });
  const hidden = `http://blocked.test:${site.port}/hidden`;
  site.pages['/away'] = (_, response) => void response.writeHead(302, { location: hidden }).end();
  site.pages['/'] = `Open <iframe src="${hidden}"></iframe><script>fetch('${hidden}')</script>`;
  onTestFinished(fenceChromium(site));
  onTestFinished(site.stop);
  await h.core.rules.add({ decision: 'block', match: { type: 'site', site: 'blocked.test' } });
  const open = (path: string) => calls(tool('browser_navigate', { url: site.url(path) }));
  h.api.script(open('/away'), open('/'), say('Done'));
  await h.finish({});
  const [redirected, framed] = h.api.requests.slice(1).map(({ results }) => results[0]!.text);
  expect(redirected).toMatch(/Deskhand blocked.*blocked\.test/);
  expect(framed).toContain('Open');
  expect(site.visits).not.toContain('/hidden');
}, 120_000);
