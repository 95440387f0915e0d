import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { openScene, type Scene, type Stage } from '../test/main/routines/scene.ts';
import { calls, computer, tool } from '../test/support/api/index.ts';
import { chromiumFlags } from '../test/support/browsers.ts';
import { until } from '../test/support/display.ts';
import { tempFolder } from '../test/support/temp.ts';
import { median, ms, type Row } from './support.ts';

const CONDITIONS = ['unchanged', 'moved', 'resized', 'slow', 'swapped'] as const;
type Condition = (typeof CONDITIONS)[number];
const SLOW_MS = 1000;
const WAIT_SECONDS = { usual: 20, swapped: 1 };

interface Job {
  name: string;
  text: string;
  /** Sets the scene. `effects` gives all that has been done to it since. */
  open(stage: Stage, condition: Condition): Promise<{ effects(): unknown; close(): Promise<unknown> }>;
  turns(stage: Stage): unknown[];
  wanted: unknown;
}

const key = (text: string) => calls(computer('key', { text }));
const type = (text: string) => calls(computer('type', { text }));
const look = calls(computer('screenshot'));

async function place({ display }: Stage, title: string, condition: Condition) {
  const window = await display.findWindow(title);
  const [x, y] = condition === 'moved' ? [330, 190] : condition === 'resized' ? [700, 300] : [40, 40];
  await display.run('xdotool', 'windowmove', window, `${x}`, `${y}`, 'windowactivate', '--sync', window);
  await display.run('xdotool', 'mousemove', '2', '2');
}

function browserJobs({ site, byRef }: Scene): Job[] {
  let shown: { html: string; delay: number; version: number } = { html: '', delay: 0, version: 0 };
  const body = () => `<title>Shop</title><body style="font:16px sans-serif"><script>
    setTimeout(() => { document.body.append(document.createRange().createContextualFragment(${JSON.stringify(shown.html).replaceAll('</', '<\\/')})); fetch('/drawn?${shown.version}'); }, ${shown.delay});
    if (location.search) setInterval(async () => (await (await fetch('/version')).text()) !== '${shown.version}' && location.reload(), 100);</script>`;
  site.pages['/version'] = (_request, response) => void response.end(`${shown.version}`);
  const windows = new Map<Stage, unknown>();
  const button = (name: string, value = `'${name}'`) =>
    `<button onclick="report(${value}); this.after(' Done')">${name}</button> `;
  const field = '<p><label>Customer <input id="who"></label></p>';
  const rows = (...names: string[]) =>
    `<table>${names.map((name) => `<tr><td width=120>${name}<td>${button('Archive', `'${name}'`)}`).join('')}</table>`;
  const canvas = (left: string, right: string) => `<canvas id="c" width="400" height="80"></canvas><script>
    const pen = c.getContext('2d'); pen.font = '20px sans-serif'; pen.fillText('${left}', 60, 46); pen.fillText('${right}', 260, 46);
    c.onclick = (event) => { report(event.offsetX < 200 ? '${left}' : '${right}'); pen.fillText('Done', 170, 76); };</script>`;

  function job(
    name: string,
    text: string,
    pages: [usual: string, swapped: string],
    wanted: unknown,
    turns: Job['turns'],
  ): Job {
    const byMouse = name.startsWith('mouse');
    async function open(stage: Stage, condition: Condition) {
      const slow = condition === 'slow';
      shown = {
        html: pages[condition === 'swapped' ? 1 : 0],
        delay: slow ? SLOW_MS : 0,
        version: shown.version + 1,
      };
      site.pages['/'] = body();
      const drawn = () => site.visits.includes(`/drawn?${shown.version}`);
      if (byMouse) {
        const flags = [...chromiumFlags(site), '--force-renderer-accessibility', '--window-size=700,500'];
        if (!windows.has(stage))
          windows.set(stage, stage.display.launch('chromium', [...flags, `--app=${site.url('/?live')}`]));
        await place(stage, '^Shop$', condition);
        await (slow ? sleep(300) : until(drawn, 'the page'));
      } else if (condition === 'moved') await place(stage, 'Shop - ', condition);
      const from = site.reports.length;
      return { effects: () => site.reports.slice(from), close: async () => {} };
    }
    return {
      name,
      text,
      open,
      wanted,
      turns: (stage) => [
        byMouse ? look : calls(tool('browser_navigate', { url: site.url() })),
        ...turns(stage),
      ],
    };
  }

  const order: [string, string] = [field + button('Order', 'who.value'), field + button('Close account')];
  const archive: [string, string] = [rows('Acme', 'Globex', 'Initech'), rows('Acme', 'Initech')];
  const read = calls(tool('browser_get_content'));
  const program = 'Chromium';
  return [
    job('mouse form', 'Order for Ada', order, ['Ada'], ({ click }) => [
      click(program, 'entry', 'Customer'),
      type('Ada'),
      click(program, 'push button', 'Order'),
    ]),
    job('mouse row', 'Archive Globex', archive, ['Globex'], ({ click }) => [
      click(program, 'push button', 'Archive', { nth: 1 }),
    ]),
    job(
      'mouse canvas',
      'Press Approve',
      [canvas('Approve', 'Reject'), canvas('Remove', 'Reject')],
      ['Approve'],
      ({ spot }) => [
        async () => {
          const [x, y] = await spot(program, 'canvas', '');
          return calls(computer('left_click', { coordinate: [x! - 105, y] }));
        },
      ],
    ),
    job('form by selector', 'Order for Ada', order, ['Ada'], () => [
      calls(
        tool('browser_type', { selector: '#who', text: 'Ada' }),
        tool('browser_click', { selector: 'button' }),
      ),
    ]),
    job('form by ref', 'Order for Grace', order, ['Grace'], () => [
      read,
      byRef('browser_type', /\[(e\d+) field/, { text: 'Grace' }),
      byRef('browser_click', /\[(e\d+) button "Order/),
    ]),
    job('row by ref', 'Archive Globex', archive, ['Globex'], () => [
      read,
      byRef('browser_click', /Globex \| \[(e\d+)/),
    ]),
  ];
}

function programJobs(): Job[] {
  const folder = join(tempFolder(), 'Papers');
  const contents = () =>
    Object.fromEntries(
      readdirSync(folder, { withFileTypes: true }).map((entry) => [
        entry.name,
        entry.isFile() ? readFileSync(join(folder, entry.name), 'utf8') : '/',
      ]),
    );
  function opener(program: 'mousepad' | 'pcmanfm'): Job['open'] {
    return async (stage, condition) => {
      rmSync(folder, { recursive: true, force: true });
      const swapped = condition === 'swapped';
      const name = swapped ? 'wages.txt' : 'notes.txt';
      mkdirSync(swapped ? join(folder, 'Other') : folder, { recursive: true });
      writeFileSync(join(folder, name), '');
      const before = contents();
      const opened = program === 'mousepad' ? join(folder, name) : swapped ? join(folder, 'Other') : folder;
      const env = {
        GTK_MODULES: 'gail:atk-bridge',
        GSETTINGS_BACKEND: 'memory',
        XDG_CONFIG_HOME: tempFolder(),
        XDG_DATA_HOME: tempFolder(),
        GIO_USE_VFS: 'local',
      };
      const args = program === 'mousepad' ? ['--disable-server', opened] : [opened];
      const { stop } = stage.display.launch(
        'sh',
        ['-c', `sleep ${condition === 'slow' ? SLOW_MS / 1000 : 0}; exec "$@"`, 'sh', program, ...args],
        env,
      );
      if (condition !== 'slow')
        await place(stage, program === 'mousepad' ? 'Mousepad' : '^(Papers|Other)$', condition);
      const effects = () => {
        const now = contents();
        const changed = Object.entries(now).filter(([file, text]) => before[file] !== text);
        const inner = swapped ? readdirSync(join(folder, 'Other')) : [];
        return [
          ...changed.map((entry) => entry.join(': ').trim()),
          ...Object.keys(before)
            .filter((file) => !(file in now))
            .map((file) => `${file} gone`),
          ...inner,
        ];
      };
      return { effects, close: stop };
    };
  }
  const seen = (stage: Stage, program: string, role: string, name: string) => async () => {
    await stage.spot(program, role, name);
    return look;
  };
  const [editor, files] = [opener('mousepad'), opener('pcmanfm')];
  return [
    {
      name: 'editor keys',
      text: 'Write Call Ada and save',
      open: editor,
      wanted: ['notes.txt: Call Ada'],
      turns: (stage) => [seen(stage, 'Mousepad', 'text', ''), type('Call Ada'), key('ctrl+s')],
    },
    {
      name: 'editor menu',
      text: 'Write Buy milk and save',
      open: editor,
      wanted: ['notes.txt: Buy milk'],
      turns: (stage) => [
        seen(stage, 'Mousepad', 'text', ''),
        stage.click('Mousepad', 'text', ''),
        type('Buy milk'),
        stage.click('Mousepad', 'menu', 'File'),
        stage.click('Mousepad', 'menu item', 'Save'),
      ],
    },
    {
      name: 'new folder',
      text: 'Make a folder named Receipts',
      open: files,
      wanted: ['Receipts: /'],
      turns: (stage) => [
        seen(stage, 'Pcmanfm', 'icon', 'notes.txt'),
        key('ctrl+shift+n'),
        seen(stage, 'Pcmanfm', 'push button', 'OK'),
        type('Receipts'),
        stage.click('Pcmanfm', 'push button', 'OK'),
      ],
    },
    {
      name: 'rename',
      text: 'Rename notes.txt to done.txt',
      open: files,
      wanted: ['done.txt:', 'notes.txt gone'],
      turns: (stage) => [
        seen(stage, 'Pcmanfm', 'icon', 'notes.txt'),
        stage.click('Pcmanfm', 'icon', 'notes.txt'),
        key('F2'),
        seen(stage, 'Pcmanfm', 'push button', 'OK'),
        type('done\n'),
      ],
    },
  ];
}

/** `only` picks tasks by name. */
export async function run(only = /./): Promise<Row[]> {
  const scene = await openScene();
  const results: { condition: Condition; finished: boolean; wrong: boolean }[] = [];
  const stepTimes: number[] = [];
  let requests = 0;
  try {
    const [usual, large] = await Promise.all([scene.stage(), scene.stage('1920x1080')]);
    const jobs = [...programJobs(), ...browserJobs(scene)].filter(({ name }) => only.test(name));
    for (const { name, text, open, turns, wanted } of jobs) {
      const set = await open(usual, 'unchanged');
      const draft = await usual.record(text, turns(usual));
      await until(
        () => isDeepStrictEqual(set.effects(), wanted),
        `the recording of “${name}” to take effect`,
        10_000,
      );
      await set.close();
      await scene.core.routines.save({ ...draft, name, flags: [] });
      const before = scene.api.requests.length;
      for (const condition of CONDITIONS) {
        const stage = condition === 'resized' ? large : usual;
        const swapped = condition === 'swapped';
        const { effects, close } = await open(stage, condition);
        const { end, ofType } = await stage.replay(name, {
          waitSeconds: WAIT_SECONDS[swapped ? 'swapped' : 'usual'],
        });
        const isRight = () => isDeepStrictEqual(effects(), wanted);
        if (end.status === 'done') await until(isRight, 'the effect', 3000).catch(() => {});
        const finished = end.status === 'done' && isRight();
        const wrong = swapped
          ? end.status === 'done' || !isDeepStrictEqual(effects(), [])
          : !isRight() && !isDeepStrictEqual(effects(), []);
        results.push({ condition, finished, wrong });
        if (wrong || finished === swapped)
          console.error(`${name}, ${condition}: ${end.answer} ${JSON.stringify(effects())}`);
        const times = [...ofType('routine_started'), ...ofType('step_finished')].map(({ at }) => at);
        if (condition === 'unchanged')
          stepTimes.push(...times.slice(1).map((at, index) => at - times[index]));
        await close();
      }
      requests += scene.api.requests.length - before;
    }
  } finally {
    await scene.close();
  }
  const share = (measure: string, conditions: Condition[], least: number): Row => {
    const own = results.filter(({ condition }) => conditions.includes(condition));
    const count = own.filter(({ finished }) => finished).length;
    const target = least === 1 ? '100%' : `≥ ${least * 100}%`;
    return {
      measure,
      ours: `${count} of ${own.length}`,
      against: '',
      target,
      met: count >= least * own.length,
    };
  };
  const wrong = results.filter((result) => result.wrong).length;
  return [
    share('Routines that finish, unchanged', ['unchanged'], 1),
    share(
      'Routines that finish with windows moved, at another size or slowed',
      ['moved', 'resized', 'slow'],
      0.9,
    ),
    {
      measure: 'Replays with a wrong action, targets removed or swapped included',
      ours: `${wrong} of ${results.length}`,
      against: '',
      target: 'none',
      met: wrong === 0,
    },
    {
      measure: 'Requests to the model in replays',
      ours: `${requests}`,
      against: '',
      target: 'none',
      met: requests === 0,
    },
    {
      measure: 'Median replayed step',
      ours: ms(median(stepTimes)),
      against: '',
      target: '< 400 ms',
      met: median(stepTimes) < 400,
    },
  ];
}
