import type { Target } from '../../../shared/actions/effects.ts';
import { type Finding, RISK_ORDER, type Risk } from '../../../shared/actions/verdicts.ts';
import { shorten, showInvisible } from '../../../shared/text.ts';
import { kindOf } from '../../screen/accessibility/program-kinds.ts';

export interface InputVerdict {
  /** Worst first. None means that there is no need to ask, unless one of the `commands` gives cause. */
  findings: Finding[];
  /** Why there is no need to ask; empty when there is. */
  harmless: string;
  /** The lines that it would run in a terminal or a launcher, for the shell judge. */
  commands: string[];
  /** The web addresses that it would open as Claude wrote them. */
  addresses?: string[];
  /** The only reason to ask is that the target cannot be read. */
  unreadable: boolean;
}

export function harmless(why: string): InputVerdict {
  return { findings: [], harmless: why, commands: [], unreadable: false };
}

export function risky(risk: Risk, reason: string, span?: Finding['span']): InputVerdict {
  return { ...harmless(''), findings: [span ? { risk, reason, span } : { risk, reason }] };
}

/** Nothing says that it is risky, and nothing that it is harmless. */
export function unknown(reason: string, doubt: Finding['doubt'] = 'control'): InputVerdict {
  return { ...harmless(''), findings: [{ risk: 'unknown', reason, doubt }] };
}

/** Makes a hint into a doubt, where the words may as well be a page's title or an edit. */
export function doubted(verdict: InputVerdict): InputVerdict {
  return { ...verdict, findings: verdict.findings.map((each) => ({ ...each, doubt: 'address' })) };
}

export function unreadable(reason: string): InputVerdict {
  return { ...unknown(reason), unreadable: true };
}

/** A browser that cannot be read may show any page there. */
export function mayUpload(target: Target): boolean {
  const kind = kindOf(target.program);
  return isWeb(target) || kind === 'chat' || (kind === 'browser' && !target.readable);
}

export function unreadableProgram({ program }: Target): InputVerdict {
  const who = program ? quote(program) : 'This program';
  return unreadable(`${who} does not describe its controls, so Deskhand cannot tell what this would do.`);
}

const asks = ({ findings }: InputVerdict): boolean => findings.length > 0;
const isHinted = ({ findings }: InputVerdict): boolean => findings.some(({ doubt }) => !doubt);

/** The verdict on an action with several parts. What is known of it says more than what is not. */
export function together(first: InputVerdict, ...rest: (InputVerdict | undefined)[]): InputVerdict {
  const parts = [first, ...rest].filter((part) => part !== undefined);
  const asking = parts.filter(parts.some(isHinted) ? isHinted : asks);
  const byReason = new Map(asking.flatMap((part) => part.findings).map((each) => [each.reason, each]));
  return {
    findings: [...byReason.values()].sort((a, b) => RISK_ORDER.indexOf(a.risk) - RISK_ORDER.indexOf(b.risk)),
    harmless: asking.length > 0 ? '' : first.harmless,
    commands: parts.flatMap((part) => part.commands),
    addresses: parts.flatMap((part) => part.addresses ?? []),
    unreadable: asking.length > 0 && asking.every((part) => part.unreadable),
  };
}

export const quote = (text: string, length = 80): string => `“${showInvisible(shorten(text, length))}”`;

/** Completes "This would …". */
export const WOULD: Record<Risk, string> = {
  sends: 'send something',
  publishes: 'publish or share something',
  pays: 'spend or move money',
  deletes: 'delete or discard something',
  overwrites: 'overwrite something',
  installs: 'install or run software',
  consents: 'give consent in your name',
  account: 'change an account or a permission',
  credential: 'use or reveal a credential',
  unknown: 'confirm or start something whose effect is unknown',
};

/** A terminal that cannot be read is still known by its class. */
export function placeOf(target: Target): Target['place'] {
  if (target.place) return target.place;
  if (target.role === 'terminal') return 'terminal';
  const kind = kindOf(target.program);
  if (kind === 'terminal' && !target.readable) return kind;
  return kind === 'launcher' && (!target.readable || isField(target)) ? kind : undefined;
}

export const isManagersMenu = ({ place, role }: Target): boolean =>
  place === 'window-manager' && role === 'menu';
export const MENU_ENTRY = unknown('The window manager does not say what an entry of its menu starts.');

export function isField({ role, editable }: Target): boolean {
  return editable === true || /^(entry|password text|spin button|editbar)$/.test(role);
}

/** Inside a page, as opposed to a browser's own bars and dialogs. */
export const isWeb = (target: Target): boolean => target.url !== undefined;

/** Other programs of their kind can also reach a server's files. */
export const isFileManager = ({ program }: Target): boolean =>
  /pcmanfm|thunar|nautilus|^(nemo|caja)$/i.test(program);
