import { type Finding, RISK_ORDER } from '../../../shared/actions/verdicts.ts';
import type { Surroundings } from '../paths.ts';
import { readable } from './call.ts';
import { walkPowerShell } from './powershell.ts';
import { Report, TooComplex } from './report.ts';
import { walkSource } from './walk.ts';

export interface ShellCommand {
  shell: 'bash' | 'powershell';
  command: string;
  /** Empty when unknown, as for text typed into a terminal. */
  cwd: string;
  desktop?: boolean;
  inMenu?: boolean;
}

export interface CommandVerdict {
  /** Worst first. With none, it need not ask. */
  findings: Finding[];
  /** Why it need not ask, in a few words; empty when it must. */
  harmless: string;
  /** It names Deskhand's data, keyring entries or process environment, or runs Deskhand. */
  reachesDeskhand: boolean;
  /** The words of each command in it, wrapped ones included. */
  parts: string[][];
  /** The addresses that it plainly fetches. */
  addresses: string[];
}

const MAX_LENGTH = 200_000;
const MAX_FINDINGS = 20;

export function examine(command: ShellCommand, surroundings: Surroundings): Report {
  const { confines } = surroundings.reach;
  // What is typed into a terminal runs there, beside the desktop's other programs.
  if (confines && command.cwd && !command.desktop) {
    // Credential files are hidden from it, unless it names one.
    const confined = read(command, new Report({ ...surroundings, credentials: [] }, true));
    if (!confined.needsDesktop) return confined;
  }
  const examined = read(command, new Report(surroundings, false));
  const unread = confines && examined.charges.find(({ finding }) => finding.risk === 'unknown');
  if (unread) {
    const reason = 'It runs with the screen, the browsers’ logins and credential files in its reach.';
    examined.charges.push({ ...unread, finding: { ...unread.finding, reason } });
  }
  return examined;
}

function read({ shell, command, cwd, inMenu = false }: ShellCommand, report: Report): Report {
  report.inMenu = inMenu;
  const whole = { start: 0, end: command.length };
  try {
    if (command.length > MAX_LENGTH) throw new TooComplex();
    // A terminal acts on control characters, and noncharacters are this judge's own markers.
    if (/(?![\t\n\r])[\p{Cc}\uFDD0-\uFDEF]/u.test(command)) {
      report.ask(
        'unknown',
        'It contains control characters, so it may not do what it shows.',
        'always',
        whole,
      );
    }
    const state = { cwd: cwd.startsWith('/') ? cwd : '', variables: new Map() };
    if (shell === 'powershell') walkPowerShell(command, report);
    else walkSource(command, { report, shell: state, owners: [], depth: 0, script: walkSource });
  } catch (error) {
    // A RangeError is the parser running out of stack.
    if (!(error instanceof TooComplex || error instanceof RangeError)) throw error;
    report.ask('unknown', 'It is too long or too deeply nested to check.', 'always', whole);
    report.complete = false;
  }
  return report;
}

export function judgeCommand(command: ShellCommand, surroundings: Surroundings): CommandVerdict {
  const report = examine(command, surroundings);
  const distinct = new Map(report.charges.map(({ finding }) => [finding.reason, finding]));
  const findings = [...distinct.values()]
    .sort((a, b) => RISK_ORDER.indexOf(a.risk) - RISK_ORDER.indexOf(b.risk))
    .slice(0, MAX_FINDINGS);
  const parts = new Map(report.parts.map((part) => [part.join('\0'), part.map(readable)]));
  return {
    findings,
    harmless: findings.length > 0 ? '' : whyHarmless(report),
    reachesDeskhand: report.reachesDeskhand,
    parts: [...parts.values()],
    addresses: report.fetched.map(readable),
  };
}

function whyHarmless({ contained, writes, inMenu, surroundings }: Report): string {
  if (inMenu && !writes) return 'Only opens a program';
  if (contained || (writes && surroundings.reach.sandboxed && surroundings.ownWorkFolder)) {
    return 'Stays inside the sandbox';
  }
  return writes ? 'Leaves your existing files as they are' : 'Only reads';
}

/** Surroundings that assume the worst, for looking at a command before anything is known. */
export function unknownSurroundings(home: string): Surroundings {
  return {
    reach: { sandboxed: false, network: 'on', remote: false, home, workFolder: home },
    dataFolder: '',
    ownWorkFolder: false,
    resolve: () => undefined,
  };
}

/** The absolute paths whose facts the judge will want. One that it then lacks is taken to exist. */
export function pathsIn(command: string, cwd: string, home: string): string[] {
  const paths = new Set<string>();
  // Which paths matter depends on the facts of others, as when `cp` is given a folder or a new name.
  for (const exists of [true, false]) {
    const resolve = (path: string) => {
      paths.add(path);
      return { realPath: path, exists, isFolder: exists };
    };
    examine({ shell: 'bash', command, cwd }, { ...unknownSurroundings(home), resolve });
  }
  return [...paths];
}
