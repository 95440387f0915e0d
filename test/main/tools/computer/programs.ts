import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchChromium, launchFirefox } from '../../../support/browsers.ts';
import { type TestDisplay, until } from '../../../support/display.ts';
import { startSite } from '../../../support/site.ts';
import { tempFolder } from '../../../support/temp.ts';
import { setLocks } from './harness.ts';

export const MIXED =
  '-a/b_y@"Z $HOME `x` \\n {[<|>]} ~^\'%\tÀÉÑ Spaß øøø Čecha €\nПривет, мир! 電腦を使う。中文输入测试 مرحبا بالعالم 😀👩‍💻 한글 हिन्दी end';

export const KEYBOARDS = [
  { layout: 'us', caps: false, group: 0 },
  { layout: 'fr', caps: true, group: 0 },
  { layout: 'de', caps: false, group: 0 },
  { layout: 'ru', caps: false, group: 0 },
  { layout: 'us,ru', caps: true, group: 1 },
];

export async function setKeyboard(
  display: TestDisplay,
  { layout = 'us', caps = false, num = false, group = 0 },
) {
  await display.run('setxkbmap', layout);
  await setLocks(display.address, { caps, num, group });
}

/** A program with the focus in a place for text. */
export interface TextProgram {
  /** Gives what has arrived since the last call. It presses keys of its own to mark the end. */
  take(): Promise<string>;
  stop(): Promise<void>;
}

async function focus(display: TestDisplay, title: string) {
  await display.run('xdotool', 'windowactivate', '--sync', await display.findWindow(title));
}

async function openXterm(display: TestDisplay): Promise<TextProgram> {
  const file = join(tempFolder(), 'typed');
  const script = 'stty -icanon; exec cat > "$0"';
  const xterm = display.launch('xterm', ['-u8', '-T', 'Typing', '-e', 'sh', '-c', script, file]);
  await focus(display, '^Typing$');
  await until(() => existsSync(file), 'cat to start');
  let taken = 0;
  return {
    async take() {
      await display.run('xdotool', 'key', 'F8');
      const parts = () => readFileSync(file, 'utf8').split('\x1b[19~');
      await until(() => parts().length > taken + 1, 'the end mark');
      return parts()[taken++]!;
    },
    stop: xterm.stop,
  };
}

async function openMousepad(display: TestDisplay): Promise<TextProgram> {
  const file = join(tempFolder(), 'typed.txt');
  writeFileSync(file, '');
  const mousepad = display.launch('mousepad', ['--disable-server', file], { GSETTINGS_BACKEND: 'memory' });
  await focus(display, 'typed.txt');
  let taken = 0;
  return {
    async take() {
      await setKeyboard(display, {});
      await display.run('xdotool', 'key', 'numbersign', 'numbersign', 'ctrl+s');
      const parts = () => (existsSync(file) ? readFileSync(file, 'utf8') : '').split('##');
      const saved = await until(
        () => [parts()].find((all) => all.length > taken + 1),
        'the file to be saved',
      );
      return saved[taken++]!;
    },
    stop: mousepad.stop,
  };
}

const PAGE = `<title>Typing</title><textarea autofocus spellcheck=false style="width:90vw;height:90vh"></textarea><script>
const box = document.querySelector('textarea');
box.onkeydown = (event) => {
  if (event.key === 'Tab') { event.preventDefault(); box.setRangeText('\\t', box.selectionStart, box.selectionEnd, 'end'); }
  if (event.key === 'F8') { event.preventDefault(); report({ text: box.value }); box.value = ''; }
};
box.onclick = () => report('clicked');
</script>`;

async function openBrowser(display: TestDisplay, launch: typeof launchChromium): Promise<TextProgram> {
  const site = await startSite({ '/': PAGE });
  const browser = launch(display, site);
  await focus(display, '^Typing');
  await until(async () => {
    await display.run('xdotool', 'mousemove', '300', '300', 'click', '1');
    return site.reports.includes('clicked');
  }, 'the page to take a click');
  let taken = 0;
  return {
    async take() {
      await display.run('xdotool', 'key', 'F8');
      const report = await until(
        () => site.reports.filter((report) => report !== 'clicked')[taken],
        'the text',
      );
      taken++;
      return report.text;
    },
    async stop() {
      await browser.stop();
      await site.stop();
    },
  };
}

export const PROGRAMS: Record<string, (display: TestDisplay) => Promise<TextProgram>> = {
  xterm: openXterm,
  mousepad: openMousepad,
  Chromium: (display) => openBrowser(display, launchChromium),
  Firefox: (display) => openBrowser(display, launchFirefox),
};
