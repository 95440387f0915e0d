import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import type { SystemCheck } from '../../shared/system.ts';
import { type AppSearch, findApps } from '../sandbox/apps.ts';
import { type Distribution, findDistribution, installAdvice } from '../util/distribution.ts';
import { childEnvironment } from '../util/environment.ts';
import { which } from '../util/which.ts';
import { tryBrowser } from './browser.ts';

/** A check before its fix is worded: one that has something to install gets the command for that. */
type Finding = Omit<SystemCheck, 'fix'> & { fix?: string };

const PROGRAMS: [program: string, ifAbsent: 'missing' | 'warning', loss: string][] = [
  ['xdotool', 'missing', 'Deskhand cannot send input through it, or ask Firefox to quit'],
  ['scrot', 'missing', 'Deskhand cannot take screenshots of every kind of display'],
  ['Xvfb', 'warning', 'there are no private desktops'],
  ['jwm', 'warning', 'there are no private desktops'],
  ['dbus-daemon', 'warning', 'there are no private desktops'],
  ['bwrap', 'warning', 'private desktops have no sandbox'],
  ['getfattr', 'warning', 'files cannot be staged, and Restore does not put back ACLs'],
  ['secret-tool', 'warning', 'the API key and secrets cannot be kept in the system keyring'],
];

const SCRIPTS = [
  { name: 'Chinese and Japanese', pattern: ':charset=7535 96fb 3042', fonts: 'fonts-cjk' },
  { name: 'Arabic', pattern: ':charset=645 627', fonts: 'fonts-arabic' },
  { name: 'emoji', pattern: ':charset=1f600', fonts: 'fonts-emoji' },
];

function checkProgram([program, ifAbsent, loss]: (typeof PROGRAMS)[number]): Finding {
  const path = which(program);
  const about = { id: program.toLowerCase(), label: program };
  if (path) return { ...about, status: 'ok', detail: path };
  return { ...about, status: ifAbsent, detail: `It is not installed, so ${loss}.`, install: [program] };
}

/** Its programs are in a different folder on each distribution, but the file that starts them is not. */
function checkAccessibility(): Finding {
  const about = { id: 'at-spi2-core', label: 'at-spi2-core' };
  const folders = (process.env.XDG_DATA_DIRS || '/usr/local/share:/usr/share').split(delimiter);
  if (folders.some((folder) => existsSync(join(folder, 'dbus-1/services/org.a11y.Bus.service')))) {
    return { ...about, status: 'ok', detail: 'Deskhand can read the controls that actions aim at.' };
  }
  const detail = 'It is not installed, so Deskhand cannot tell what a click would hit, and asks more often.';
  return { ...about, status: 'warning', detail, install: ['at-spi2-core'] };
}

async function checkBrowser(
  distribution: Distribution,
  search?: AppSearch,
): Promise<Omit<Finding, 'id' | 'label'>> {
  const { apps, problems } = findApps(search);
  const isBrowser = ({ id }: { id: string }) => id === 'firefox' || id === 'chromium';
  const browsers = apps.filter(isBrowser);
  const browser = browsers.find(({ id }) => id === 'chromium') ?? browsers[0];
  if (!browser) {
    const detail = problems.find(isBrowser)?.cause ?? 'Private desktops have no web browser.';
    const fix = 'Run “deskhand install-browser”, which installs the .deb of Google Chrome.';
    return {
      status: 'warning',
      detail,
      ...(distribution.snapBrowsers ? { fix } : { install: ['chromium'] }),
    };
  }
  const trial = await tryBrowser(browser);
  const names = browsers.map(({ label }) => label).join(', ');
  if (trial.outcome === 'untried')
    return { status: 'ok', detail: `${names}. With no sandbox, none was started.` };
  if (trial.outcome === 'fails') {
    const detail = `${browser.label} does not start in the sandbox (${trial.said}).`;
    return {
      status: 'warning',
      detail,
      fix: `Check that ${browser.command[0]} starts by itself, and install it again if not.`,
    };
  }
  const alone = trial.nests
    ? ''
    : ' This system allows no sandbox inside another, so it runs in Deskhand’s alone, and more commands ask.';
  return { status: 'ok', detail: `${names}. ${browser.label} drew a page in the sandbox.${alone}` };
}

async function checkApps(distribution: Distribution, search?: AppSearch): Promise<Finding[]> {
  const terminal = findApps(search).apps.find(({ id }) => id === 'terminal');
  return [
    { id: 'browser', label: 'Browser', ...(await checkBrowser(distribution, search)) },
    {
      id: 'terminal',
      label: 'Terminal',
      ...(terminal
        ? { status: 'ok', detail: terminal.command[0] }
        : { status: 'warning', detail: 'Private desktops have no terminal.', install: ['xterm'] }),
    },
  ];
}

async function checkFonts(): Promise<Finding> {
  const about = { id: 'fonts', label: 'Fonts' };
  if (!which('fc-list')) {
    const detail = 'fontconfig is not installed, so the fonts could not be checked.';
    return { ...about, status: 'warning', detail, install: ['fc-list'] };
  }
  const options = { env: childEnvironment(), extendEnv: false, reject: false, timeout: 20_000 };
  const results = await Promise.all(SCRIPTS.map(({ pattern }) => execa('fc-list', ['-q', pattern], options)));
  const lacking = SCRIPTS.filter((_script, index) => results[index]?.failed);
  if (lacking.length === 0)
    return { ...about, status: 'ok', detail: 'Chinese, Japanese, Arabic and emoji can be shown.' };
  const detail = `No font was found for ${lacking.map(({ name }) => name).join(', or for ')}; such text shows as boxes.`;
  return { ...about, status: 'warning', detail, install: lacking.map(({ fonts }) => fonts) };
}

function checkWayland(): Finding {
  const about = { id: 'wayland', label: 'Desktop session' };
  if (!process.env.WAYLAND_DISPLAY && process.env.XDG_SESSION_TYPE !== 'wayland') {
    return {
      ...about,
      status: 'ok',
      detail: process.env.DISPLAY ? 'X11' : 'None. Commands and private desktops need none.',
    };
  }
  return {
    ...about,
    status: 'warning',
    detail:
      'This is a Wayland session. Deskhand cannot see or drive its native windows, and global shortcuts may not work.',
    fix: 'Use a private desktop, which works fully here.',
  };
}

/** Looks for what Deskhand needs or can use on this machine. It changes nothing. */
export async function checkSystem(
  distribution = findDistribution(),
  search?: AppSearch,
): Promise<SystemCheck[]> {
  const findings = [
    ...PROGRAMS.map(checkProgram),
    checkAccessibility(),
    ...(await checkApps(distribution, search)),
    await checkFonts(),
    checkWayland(),
  ];
  return findings.map(({ fix = '', ...finding }) => ({
    ...finding,
    fix: finding.install ? installAdvice(finding.install, distribution) : fix,
  }));
}
