import { posix } from 'node:path';
import type { Effect, Target } from '../../shared/actions/effects.ts';
import type { Finding } from '../../shared/actions/verdicts.ts';
import { placesOfSecret, type SecretInfo, secretNamesIn } from '../../shared/secrets.ts';
import { GLOBAL_SHORTCUTS, WINDOW_CLASS } from '../../shared/shortcuts.ts';
import { delicatePlaces, toolFinding } from './connector-calls.ts';
import { decode } from './desktop/addresses.ts';
import type { ApprovedAct } from './desktop/confirmation.ts';
import { type InputHistory, judgeInput } from './desktop/judge-input.ts';
import { judgeAttaching, judgeScript } from './desktop/pages.ts';
import { withoutStagedLosses } from './desktop/staged-losses.ts';
import { judgeFile, type Surroundings, touchesDeskhand } from './paths.ts';
import { judgeCommand, type ShellCommand } from './shell/judge-command.ts';
import { isOnSite, isProgram, siteOf } from './sites.ts';

/** All that is known besides the action itself. */
export interface Facts {
  surroundings: Surroundings;
  history: InputHistory;
  secrets: readonly SecretInfo[];
  /** Whether Deskhand's own windows and shortcuts could be on this display. */
  sharedDisplay: boolean;
  /** The desktop is a named one, whose home outlasts the task. */
  keptHome?: boolean;
  /** The password field of a form that the person has agreed to sign in with, until that is done. */
  approvedPassword?: Target;
  /** The action just before, if the person approved it. */
  approvedAct?: ApprovedAct;
  /** The sites that the person has named. */
  namedSites: readonly string[];
  /** The task, and all that they have said since. */
  personsWords?: readonly string[];
  /** The target is a page whose requests are held. */
  requestsHeld?: boolean;
}

export interface Assessment {
  /** Why it is risky, worst first. None means that it is not. */
  findings: Finding[];
  /** Why it need not ask, when there are no findings. */
  harmless: string;
  /** Why it must not run in any mode. */
  forbidden?: string;
  /** It may put a secret into screenshots. `foreseen`: the person has tied each such secret to this program. */
  exposes?: { foreseen: boolean };
  /** The commands that it would run, itself or through a terminal. */
  commands: ShellCommand[];
  /** The addresses that it would fetch as Claude wrote them. */
  addresses?: string[];
  /** What the findings are about, which decides the kind of rule that could allow it. */
  concern: 'commands' | 'unreadable' | 'input' | 'file' | 'tool' | 'mixed';
}

const OWN_DATA = 'It would reach Deskhand’s own data or commands.';

/** What an action would do that matters, whatever the person's settings. */
export function assess(effect: Effect, facts: Facts): Assessment {
  const nothing: Assessment = { findings: [], harmless: '', commands: [], concern: 'mixed' };
  const assessment = { ...nothing, ...assessEffect(effect, facts) };
  const { surroundings } = facts;
  const isOwn = filesOf(effect).some(({ realPath }) =>
    touchesDeskhand(surroundings.resolve(realPath)?.realPath ?? realPath, surroundings),
  );
  const secrets = assessSecrets(effect, facts);
  const typed = effect.type === 'text' && assessment.commands.length === 0;
  // A stored secret's own finding says more than that the field takes a credential.
  const known = typed && secrets.findings.length > 0;
  const findings = [...secrets.findings, ...assessment.findings.filter(({ ofField }) => !(known && ofField))];
  return {
    ...assessment,
    findings: typed ? withOneCredential(findings) : findings,
    forbidden: assessment.forbidden ?? (isOwn ? OWN_DATA : secrets.forbidden),
    exposes: secrets.exposes,
    concern: secrets.findings.length > 0 ? 'mixed' : assessment.concern,
  };
}

/** Typing a password and pressing Enter after it are one matter, not a list of them. */
function withOneCredential(findings: Finding[]): Finding[] {
  const [first, ...others] = findings.filter(({ risk }) => risk === 'credential');
  if (!first || others.length === 0) return findings;
  const spans = [first, ...others].flatMap(({ span }) => span ?? []);
  const span = {
    start: Math.min(...spans.map(({ start }) => start)),
    end: Math.max(...spans.map(({ end }) => end)),
  };
  const reason = [first, ...others].map((each) => each.reason).join(' ');
  const joined = { ...first, reason, ...(spans.length > 0 && { span }) };
  return findings.filter((each) => !others.includes(each)).map((each) => (each === first ? joined : each));
}

/** A terminal's folder is not known. */
const inTerminal = (command: string): ShellCommand => ({ shell: 'bash', command, cwd: '' });

/** The commands that an action would run. */
export function commandsOf(effect: Effect, history: InputHistory): ShellCommand[] {
  if (effect.type === 'command') return [effect];
  if (effect.type !== 'pointer' && effect.type !== 'keys' && effect.type !== 'text') return [];
  return judgeInput(effect, history).commands.map(inTerminal);
}

function assessEffect(effect: Effect, facts: Facts): Partial<Assessment> {
  const { surroundings, history } = facts;
  switch (effect.type) {
    case 'none':
      return { harmless: 'Changes nothing on the desktop', concern: 'input' };
    case 'other':
      return { findings: [{ risk: 'unknown', reason: 'Deskhand cannot tell what this tool does.' }] };
    case 'connector': {
      const delicate = delicatePlaces(effect, surroundings);
      const concern = delicate.length > 0 ? 'mixed' : 'tool';
      return { findings: [...delicate, toolFinding(effect)], addresses: effect.addresses, concern };
    }
    case 'install':
      return { findings: [installFinding(effect)] };
    case 'attach':
      return { findings: judgeAttaching(effect, surroundings) };
    case 'script':
      return { findings: [judgeScript(effect)] };
    case 'file':
      return {
        findings: judgeFile(effect, surroundings),
        harmless:
          { read: 'Only reads', create: 'Makes a new file' }[effect.operation as string] ?? 'Can be undone',
        concern: 'file',
      };
    case 'command': {
      const { findings, harmless, reachesDeskhand, addresses } = judgeCommand(effect, surroundings);
      const forbidden = reachesDeskhand ? OWN_DATA : undefined;
      return { findings, harmless, forbidden, commands: [effect], addresses, concern: 'commands' };
    }
    default: {
      const judged = judgeInput(effect, history, facts.personsWords);
      const input = surroundings.reach.staged
        ? withoutStagedLosses(judged, effect, !!facts.keptHome)
        : judged;
      const commands = judged.commands.map(inTerminal);
      const verdicts = commands.map((command) => ({ ...judgeCommand(command, surroundings), ...command }));
      const fromCommands = verdicts.flatMap(({ findings, command }) =>
        findings.map((finding) => locate(finding, command, effect.type === 'text' ? effect.text : '')),
      );
      const own = input.unreadable ? 'unreadable' : 'input';
      const both = input.findings.length > 0 ? 'mixed' : 'commands';
      const reachesData = verdicts.some(({ reachesDeskhand }) => reachesDeskhand);
      return {
        findings: [...fromCommands, ...input.findings],
        harmless: verdicts.at(-1)?.harmless || input.harmless,
        forbidden: guardOwnWindows(effect, facts) ?? (reachesData ? OWN_DATA : undefined),
        commands,
        addresses: [input, ...verdicts].flatMap(({ addresses = [] }) => addresses),
        concern: fromCommands.length > 0 ? both : own,
      };
    }
  }
}

function installFinding({ place, unsigned }: Extract<Effect, { type: 'install' }>): Finding {
  const origin =
    unsigned.length > 0
      ? `${unsigned.join(', ')} ${unsigned.length > 1 ? 'are' : 'is'} unsigned: nothing shows who made it.`
      : 'Deskhand downloads it from the system’s signed package sources.';
  const reach =
    place === 'desktop'
      ? 'It is added to this desktop alone, and can use its files and logins.'
      : 'It is installed for everyone on this computer. The system asks for your password, which the model never sees.';
  return { risk: 'installs', reason: `${origin} ${reach}` };
}

/** Moves a finding's span from a command into the typed text, or names the command if it was typed earlier. */
function locate({ span, ...finding }: Finding, command: string, typed: string): Finding {
  const offset = typed.indexOf(command);
  if (offset < 0) return { ...finding, reason: `This runs “${command}”. ${finding.reason}` };
  return { ...finding, span: span && { start: span.start + offset, end: span.end + offset } };
}

/** The files that an action names, other than in a command. */
export function filesOf(effect: Effect): { path: string; realPath: string }[] {
  if (effect.type === 'file') return [effect];
  if (effect.type === 'attach') return effect.files;
  if (effect.type === 'connector') return effect.paths;
  const path = effect.type === 'navigate' && localPathOf(effect.url);
  return path ? [{ path, realPath: path }] : [];
}

export function localPathOf(address: string): string | undefined {
  const url = URL.parse(address);
  return url?.protocol === 'file:' ? posix.normalize(decode(url.pathname)) : undefined;
}

function guardOwnWindows(effect: Effect, { sharedDisplay }: Facts): string | undefined {
  if (!sharedDisplay || !('target' in effect)) return undefined;
  const targets = [effect.target, effect.type === 'pointer' ? effect.dropTarget : undefined];
  if (targets.some((target) => target && isProgram(target.program, WINDOW_CLASS))) {
    return 'It is aimed at Deskhand’s own window. Click the window that you mean first.';
  }
  const pressed = effect.type === 'keys' ? effect.chord : [];
  const keys = effect.type === 'pointer' ? effect.held : pressed;
  const isShortcut = Object.values(GLOBAL_SHORTCUTS).some((chord) =>
    chord.every((key) => keys.includes(key)),
  );
  return isShortcut ? 'That is one of Deskhand’s own shortcuts.' : undefined;
}

function assessSecrets(effect: Effect, facts: Facts): Pick<Assessment, 'findings' | 'forbidden' | 'exposes'> {
  const typed = 'text' in effect ? effect.text : '';
  const text = effect.type === 'command' ? effect.command : typed;
  const findings: Finding[] = [];
  let foreseen = true;
  for (const name of effect.type === 'file' ? (effect.secrets ?? []) : secretNamesIn(text)) {
    const secret = facts.secrets.find((known) => known.name === name);
    if (!secret) return { findings, forbidden: `There is no stored secret named “${name}”.` };
    if (!mayUse(secret, effect, facts)) {
      const place = [secret.site, secret.program].filter(Boolean).join(' in ');
      return { findings, forbidden: `The secret “${name}” is only for ${place}.` };
    }
    const [start = 0] = placesOfSecret(text, name);
    const span = text ? { start, end: text.indexOf('}}', start) + 2 } : undefined;
    findings.push({ risk: 'credential', reason: secretReason(name, effect, start), span });
    foreseen &&= secret.program !== undefined;
  }
  return { findings, exposes: effect.type === 'text' && effect.uncovered ? { foreseen } : undefined };
}

function secretReason(name: string, effect: Effect, start: number): string {
  if (effect.type === 'file') return `It writes the value of your stored secret “${name}” into the file.`;
  if (effect.type !== 'text') return `It uses your stored secret “${name}”.`;
  const hidden = effect.target.role === 'password text' && !/[\t\r\n]/.test(effect.text.slice(0, start));
  const site = siteOf(effect.target.url);
  const types = `It types your stored secret “${name}”`;
  const on = site ? ` on ${site}` : '';
  if (effect.uncovered) {
    const program = effect.target.program || 'This program';
    return `${types}${on}. ${program} does not say where its text is, so Deskhand cannot cover the secret: if it shows, the model will see it in screenshots, and the history will keep them.`;
  }
  return hidden
    ? `${types} into a password field${on}.`
    : `${types}${on}. It may show on the screen there, and is covered in screenshots.`;
}

function mayUse({ name, site, program }: SecretInfo, effect: Effect, { surroundings }: Facts): boolean {
  if (!site && !program) return true;
  if (effect.type === 'text') {
    // After a Tab or Enter the focus may be anywhere, so the secret has to come before one.
    const moved = /[\t\r\n]/.test(effect.text.slice(0, placesOfSecret(effect.text, name).at(-1)));
    const { target } = effect;
    return (
      !moved && (!site || isOnSite(target.url, site)) && (!program || isProgram(target.program, program))
    );
  }
  if (effect.type !== 'command' || site || !program) return false;
  const { parts } = judgeCommand(effect, surroundings);
  return parts.length === 1 && isProgram(parts[0]?.[0] ?? '', program);
}
