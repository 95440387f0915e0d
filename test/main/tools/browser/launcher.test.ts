import { expect, onTestFinished, test } from 'vitest';
import { calls, computer, say, verdict } from '../../../support/api/index.ts';
import { until } from '../../../support/display.ts';
import { withHarness } from '../../../support/harness.ts';
import { startSite } from '../../../support/site.ts';
import { tempFolder } from '../../../support/temp.ts';
import { NAMED, only, outside, sh } from '../../sandbox/support.ts';
import { never } from './support.ts';

const h = withHarness();

test('a Chromium that the person started from the launcher is held in each later task, tools or not', async () => {
  const got: string[] = [];
  const site = await startSite({
    '/': `<title>Start</title><button style="position: fixed; inset: 0; width: 100%"
      onclick="fetch('/act', { method: 'POST', body: Date.now() })">Excluir</button>`,
    '/act': (_, response, body) => void response.end(`${got.push(body)}`),
  });
  onTestFinished(site.stop);
  const desktop = { ...only(`127.0.0.1:${site.port}`), name: 'Main' };
  const workFolder = tempFolder();
  const options = { desktop, workFolder, mode: 'risky', text: `Work on ${site.origin}` };
  h.api.reviewWith(verdict('unsure'));
  h.api.script(say('Open'));
  const { id } = await h.finish(options);

  const opened: any = h.core.desktops.private.list()[0];
  const xdotool = (words: string) => outside(opened, 'xdotool', ...words.split(' '));
  const window = (title: string) =>
    until(() => xdotool(`search --onlyvisible --name ${title}`).catch(() => ''));
  await xdotool('mousemove 150 783 mousedown 1 sleep 0.1 mouseup 1');
  await window('about:blank');
  await until(async () => {
    await xdotool(`key ctrl+l type ${site.url()}\n`);
    return until(() => site.visits.length, 'the visit', 5000).catch(() => false);
  });
  await window('Start');
  await until(async () => (await xdotool('mousemove 600 400 click 1').then(() => got.length)) > 0);

  for (const toolsOff of [[], ['browser']]) {
    // Nothing changes on the screen, so the step may end before the page has sent anything.
    // The turn must outlast the card, since its end refuses what is still unsettled.
    let answered = false;
    h.api.script(calls(computer('left_click', { coordinate: [600, 400] })), () =>
      until(() => answered, 'the answer').then(() => say('Done')),
    );
    const task = await h.resume(id, 'Go on', { toolsOff });
    const card = await task.event('approval_requested');
    expect(card.sends).toMatchObject([{ method: 'POST', url: site.url('/act') }]);
    task.controls.answer({ id: card.id, decision: 'deny' });
    answered = true;
    await task.ended;
    expect(got).not.toContain(card.sends[0].fields[0].value);
  }
}, 120_000);

test('so is one on a desktop that was opened with no task', async () => {
  const workFolder = tempFolder();
  const opened: any = await h.core.desktops.private.openForPerson(NAMED, workFolder, never);
  const xdotool = (words: string) => outside(opened, 'xdotool', ...words.split(' '));
  await xdotool('mousemove 150 783 mousedown 1 sleep 0.1 mouseup 1');
  await until(() => xdotool('search --onlyvisible --name about:blank').catch(() => ''));
  const host = await h.core.desktops.private.acquire(NAMED, { session: 'one', workFolder }, never);
  onTestFinished(host.release);
  expect((await sh(host, 'cat /proc/[0-9]*/cmdline')).out).toContain('--remote-debugging-pipe');
});
