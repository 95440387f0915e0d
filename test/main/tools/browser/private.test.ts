import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createDesktops } from '../../../../src/main/desktop/desktops.ts';
import { browserTool } from '../../../../src/main/tools/browser/index.ts';
import { startSite } from '../../../support/site.ts';
import { tempFolder } from '../../../support/temp.ts';
import { openTool } from '../../../support/tools.ts';
import { only, sh } from '../../sandbox/support.ts';
import { never, risksOf } from './support.ts';

test('in a named private desktop the tools share the launcher’s logins, which last', async () => {
  const site = await startSite({
    '/login': `<title>Signed in</title><script>document.cookie = 'who=ada'; report('in')</script>`,
    '/': `<title>Home</title><p id="who"></p><script>who.textContent = document.cookie</script>
      <a href="/file">Get</a> <button>Delete account</button>`,
    '/file': (_, response) =>
      response.writeHead(200, { 'content-disposition': 'attachment; filename="a.txt"' }).end('whole'),
  });
  const unlisted = await startSite();
  const [dataFolder, workFolder] = [tempFolder(), tempFolder()];
  const desktops = createDesktops(dataFolder);
  onTestFinished(async () => {
    await desktops.close();
    await Promise.all([site.stop(), unlisted.stop()]);
  });
  async function task(session: string) {
    const options = {
      desktop: { ...only(`127.0.0.1:${site.port}`), name: 'Main' },
      capture: 'auto',
    } as const;
    const desktop = await desktops.acquire({ session, options, workFolder, toolPlaces: {} }, never);
    const tools = await openTool(browserTool, { desktop, dataFolder, session });
    const say = async (name: string, input = {}) => (await tools.call(`browser_${name}`, input)).text;
    const end = () => tools.close().then(desktop.release);
    return { desktop, tools, say, end };
  }

  const first = await task('one');
  await sh(first.desktop, `chromium ${site.url('/login')} >/dev/null 2>&1 &`);
  await expect.poll(() => site.reports).toContain('in');
  site.pages['/login'] = '<title>Signed in</title>';
  await expect.poll(() => first.say('list_tabs')).toBe(`0: “Signed in” ${site.url('/login')} (in front)`);
  expect(await first.say('new_tab', { url: site.url() })).not.toContain('restarted');
  expect(await first.say('get_content')).toContain('who=ada');

  expect(await first.say('click', { text: 'Get' })).toContain('Downloaded');
  expect(readFileSync(join(workFolder, 'a.txt'), 'utf8')).toBe('whole');
  const { effect } = (await first.tools
    .parse('browser_click', { text: 'Delete account' })
    .describe(never)) as any;
  const { role, name, program, bounds } = effect.target;
  const read = () => first.desktop.targets.at({ x: bounds.x + 5, y: bounds.y + 5 }, never);
  await expect.poll(read).toMatchObject({ role, name, program });
  expect(risksOf(effect)).toEqual(risksOf({ ...effect, target: await read() }));

  await first.say('navigate', { url: unlisted.url() }).catch(() => {});
  expect(unlisted.visits).toEqual([]);
  await sh(first.desktop, `chromium ${site.url('/?launched')} >/dev/null 2>&1`);
  await expect.poll(() => first.say('list_tabs')).toMatch(/launched \(in front\)/);
  await first.end();

  const second = await task('two');
  expect(await second.say('get_content')).toContain('who=ada');
  // The next start must not be in the profile that was used last.
  await sh(second.desktop, `chromium --profile-directory=Other ${site.url('/?other')} >/dev/null 2>&1`);
  await expect.poll(() => second.say('list_tabs')).toMatch(/other \(in front\)/);
  await second.end();
  await desktops.private.closeAll();

  const third = await task('three');
  expect(await third.say('navigate', { url: site.url() })).toContain(`Page: “Home” ${site.url()}\nwho=ada`);
  expect(await third.say('get_content')).toContain('who=ada');
  await third.end();
}, 180_000);
