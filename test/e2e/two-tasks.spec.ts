import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Api, type ApiRequest, calls, computer, type Reply, say, think } from '../support/api/index.ts';
import { findPatch } from '../support/api/pictures.ts';
import { chromiumFlags } from '../support/browsers.ts';
import { until } from '../support/display.ts';
import { startSite } from '../support/site.ts';
import { expect, test } from './fixtures.ts';

const [TERMINAL, START_PAGE, BUTTON, EDITOR] = ['#00c8c8', '#ffe000', '#ff00aa', '#ff6000'];
const ANSWERS = { '#0040ff': 'blue', '#00a000': 'green' };

type Move = { when: (request: ApiRequest) => unknown; reply: (request: ApiRequest) => Reply };

/** A model that knows only what its pictures show: it makes each move once it sees the cue, and waits until then. */
function play(api: Api, task: string, moves: Move[]) {
  const turn = (request: ApiRequest) => {
    const ready = moves[0]!.when(request);
    const reply = ready
      ? moves.shift()!.reply(request)
      : calls(computer('wait', { duration: 1 }), computer('screenshot'));
    if (moves.length > 0) api.scriptFor(task, turn);
    return reply;
  };
  api.scriptFor(task, turn);
}

/** Scaling blends colours along edges, so a cue must be a patch of some size. */
const sees =
  (colour: string) =>
  ({ picture }: ApiRequest) => {
    const patch = findPatch(picture!, colour);
    return patch !== undefined && patch.area > 500 && patch.bottom - patch.top > 10;
  };
const click = (request: ApiRequest, colour: string) =>
  computer('left_click', { coordinate: request.find(colour) });

test('two queued tasks use a real browser and a real editor, and are in history after a restart', async ({
  panel,
  api,
  desktop,
}) => {
  const [colour, colourName] = Object.entries(ANSWERS)[process.pid % 2]!;
  const site = await startSite({
    '/': `<body style="background:${START_PAGE}">`,
    '/today': `<button style="position:fixed;right:60px;bottom:60px;width:70px;height:36px;border:0;background:${BUTTON}"
      onclick="report('clicked'); document.body.style.background = '${colour}'"></button>`,
  });
  const notes = join(desktop.home, 'notes.txt');
  writeFileSync(notes, '');
  const flags = chromiumFlags(site)
    .map((flag) => `'${flag}'`)
    .join(' ');
  writeFileSync(join(desktop.home, 'browser'), `exec chromium ${flags} --start-maximized ${site.url()}`);
  desktop.launch('xterm', ['-bg', TERMINAL, '-geometry', '80x10+40+800', '-e', 'sh']);

  play(api, 'colour of the day', [
    {
      when: sees(TERMINAL),
      reply: (request) =>
        calls(
          think('I will start the browser.'),
          click(request, TERMINAL),
          computer('type', { text: 'sh browser\n' }),
          computer('screenshot'),
        ),
    },
    {
      when: sees(START_PAGE),
      reply: () =>
        calls(
          computer('key', { text: 'ctrl+l' }),
          computer('type', { text: `${site.url('/today')}\n` }),
          computer('screenshot'),
        ),
    },
    { when: sees(BUTTON), reply: (request) => calls(click(request, BUTTON), computer('screenshot')) },
    {
      when: (request) => Object.keys(ANSWERS).some((each) => sees(each)(request)),
      reply: (request) =>
        say(
          `The colour of the day is **${Object.entries(ANSWERS).find(([each]) => sees(each)(request))![1]}**.`,
        ),
    },
  ]);
  play(api, 'greeting', [
    {
      when: sees(EDITOR),
      reply: (request) => calls(click(request, EDITOR), computer('type', { text: 'Hello' })),
    },
    {
      when: () => true,
      reply: ({ userText }) => {
        const wanted = /Write (.+) instead/.exec(userText)![1];
        return calls(computer('type', { text: wanted }), computer('key', { text: 'ctrl+s' }));
      },
    },
    { when: () => true, reply: () => say('The greeting is saved.') },
  ]);

  try {
    await panel.sidebar.getByRole('button', { name: 'Pause the queue' }).click();
    await panel.addTask('Find the colour of the day', { display: desktop, ask: 'Never' });
    await panel.addTask('Write a greeting in the editor', { display: desktop, ask: 'Every action' });
    await expect(panel.group('Queued')).toHaveCount(2);
    await panel.sidebar.getByRole('button', { name: 'Resume the queue' }).click();
    await expect(panel.group('Queued')).toContainText([`Display ${desktop.display} is busy`]);

    await panel.open('Find the colour');
    await expect(panel.outcome('Finished').locator('strong')).toHaveText(colourName, { timeout: 120_000 });
    expect(site.reports).toEqual(['clicked']);
    await panel.button('Copy').click();
    await expect
      .poll(() => panel.app.evaluate(({ clipboard }) => clipboard.readText()))
      .toBe(`The colour of the day is **${colourName}**.`);

    const styles = join(desktop.home, '.config', 'gtk-3.0');
    await desktop.run('mkdir', '-p', styles);
    writeFileSync(join(styles, 'gtk.css'), `textview text { background: ${EDITOR}; }`);
    desktop.launch('mousepad', ['--disable-server', notes]);

    await panel.open('Write a greeting');
    await expect(panel.card.getByRole('img', { name: 'Close-up of the target' })).toBeVisible({
      timeout: 60_000,
    });
    await panel.button('Approve').click();
    await expect(panel.card.getByLabel('The exact text')).toHaveText('Hello');
    await panel.denyWithNote('Write 你好 مرحبا instead');
    await expect(panel.card.getByLabel('The exact text')).toHaveText('你好 مرحبا');
    await panel.button('Approve').click();
    await expect(panel.card.getByRole('heading')).toContainText(/ctrl\+s/i);
    await panel.button('Approve').click();
    await expect(panel.outcome('Finished')).toContainText('The greeting is saved.');
    expect(await until(() => readFileSync(notes, 'utf8').trim(), 'the saved file')).toBe('你好 مرحبا');
  } finally {
    await site.stop();
  }

  const requests = api.requests.length;
  await panel.restart();
  await panel.open('History');
  await expect(panel.page.getByRole('main').getByRole('listitem')).toContainText([
    /greeting.*1 denial.*Finished/,
    /colour of the day.*Finished/,
  ]);
  await panel.button(/^Write a greeting/).click();
  await expect(panel.timeline.getByRole('option', { name: /Denied/ })).toContainText(
    'Write 你好 مرحبا instead',
  );
  await panel.timeline.getByRole('option', { name: /Step \d+: ?Click/ }).click();
  await expect(panel.stage.getByRole('img', { name: /^Marked at/ })).toBeVisible();
  const picture = panel.stage.getByRole('img', { name: /^The screen before/ });
  await expect.poll(() => picture.evaluate((image: any) => image.width)).toBeGreaterThan(500);
  expect(api.requests).toHaveLength(requests);
});
