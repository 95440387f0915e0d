import type { Target } from '../../../shared/actions/effects.ts';
import type { Risk } from '../../../shared/actions/verdicts.ts';
import { kindOf } from '../../screen/accessibility/program-kinds.ts';
import { judgeLink } from './addresses.ts';
import { judgeChosen, judgeForm, mayPay, maySubmit } from './forms.ts';
import {
  doubted,
  harmless,
  type InputVerdict,
  isField,
  isWeb,
  quote,
  risky,
  together,
  unknown,
  unreadable,
  WOULD,
} from './judgement.ts';
import { normalise, wordCount } from './phrases.ts';
import { isListed, meaningOf, mentions } from './vocabulary.ts';

export const BUTTON = /^(push button|button|toggle button|push button menu|menu item)$/;
export const SWITCH = /^(check box|switch|radio button|check menu item|radio menu item)$/;
export const PAINTED = /^(canvas|drawing area|embedded|unknown)$/;
export const ROW =
  /^(list item|table cell|table row|tree item|icon|list|list box|table|tree|tree table|layered pane)$/;
/** A click on one of these opens it, or puts the focus or the selection there. */
const INERT =
  /^(menu|menu bar|combo box|page tab|scroll bar|heading|paragraph|(table )?(column|row) header|document .*)$/;
const QUESTION = /[?？؟]/;
const PRICE = /\p{Sc} ?\d|\d ?(\p{Sc}|[元円])/u;
const LONGEST_COMMAND_WORDS = 7;

const labelsOf = ({ name, caption }: Target): string[] =>
  [name, caption ?? ''].filter((label) => normalise(label) !== '');

/** In "No, delete it" the first word refuses nothing. */
const meaningOfLabel: typeof meaningOf = (label, ...tables) =>
  meaningOf(label, ...tables) ?? meaningOf(label.replace(/^[^,،，、]{1,8}[,،，、]/, ''), ...tables);

function named(label: string, risk: Risk, target: Target): InputVerdict {
  const context = target.dialog ? ` The dialog says ${quote(target.dialog, 160)}.` : '';
  return risky(risk, `${quote(label)} looks as if it would ${WOULD[risk]}.${context}`);
}

/** A name that is on no list. */
export function unknownControl(target: Target): InputVerdict {
  const [label = target.name] = labelsOf(target);
  if (!label) return unreadable('The control has no name, so Deskhand cannot tell what it does.');
  return target.dialog
    ? unknown(
        `Deskhand cannot tell what ${quote(label)} does in answer to ${quote(target.dialog, 160)}.`,
        'dialog',
      )
    : unknown(`Deskhand cannot tell what ${quote(label)} does.`);
}

/** What going ahead with the dialog would do, if that matters. */
export function dialogRisk({ dialog, program }: Target): Risk | undefined {
  if (/^(browser|chat)$/.test(kindOf(program) ?? '') && mentions('picksFile', dialog)) return 'sends';
  return dialog ? meaningOf(dialog, 'actions', 'warnings')?.risk : undefined;
}

const isPending = (dialog: string): boolean => QUESTION.test(dialog) || mentions('grave', dialog);

/** Deleting a row or replacing a word is an edit, which Undo takes back and only saving keeps. */
export function isEdit(target: Target, risk: Risk): boolean {
  if (kindOf(target.program) !== 'editor' || isWeb(target)) return false;
  if (!['deletes', 'overwrites', 'consents', 'publishes'].includes(risk)) return false;
  if (risk === 'publishes' && !/^merge/i.test(target.name)) return false;
  const { name, dialog = '' } = target;
  return !mentions('files', name, dialog) && !mentions('discard', name) && !isPending(dialog);
}

export function judgeSave(target: Target): InputVerdict {
  if (/^https?:/.test(target.url ?? ''))
    return risky('overwrites', 'It saves changes on the site, in place of what is there now.');
  if (mentions('untitled', target.window)) return harmless('The document has no file yet');
  return risky('overwrites', `It saves over the existing file of ${quote(target.window)}.`);
}

/** For a button whose own name says nothing, such as OK, Yes or Continue. */
function judgeByDialog(target: Target, label: string): InputVerdict | undefined {
  const { dialog } = target;
  if (!dialog) return undefined;
  const risk = dialogRisk(target);
  // "Your changes will be lost" is what the other button does.
  const savesOver = mentions('save', label) || (!risk && mentions('save', dialog));
  if (savesOver && QUESTION.test(dialog) && (!risk || risk === 'deletes')) {
    if (mentions('untitled', dialog)) return harmless('The document has no file yet');
    return risky('overwrites', `It saves over what is there. The dialog says ${quote(dialog, 160)}.`);
  }
  if (!risk) return undefined;
  const isNotice = mentions('acknowledge', label) && mentions('reports', dialog) && !isPending(dialog);
  if (isNotice) return harmless('Closes a notice');
  if (isEdit(target, risk)) return harmless('An edit that can be undone');
  return risky(
    risk,
    `${quote(label)} answers ${quote(dialog, 160)}, which looks as if it would ${WOULD[risk]}.`,
  );
}

function judgeOwnWords(target: Target, label: string): InputVerdict | undefined {
  const meaning = meaningOfLabel(label, 'actions', 'buttonActions');
  // A whole card or row can be one button, and what it quotes is not what it does.
  if (!meaning || (!meaning.atEdge && wordCount(normalise(label)) > 2 * LONGEST_COMMAND_WORDS))
    return undefined;
  if (isEdit(target, meaning.risk)) return harmless('An edit that can be undone');
  // "Block" changes an account on a profile, but only says no in a prompt.
  if (meaning.risk === 'account' && mentions('dismiss', label) && dialogRisk(target) === 'consents') {
    return harmless('Refuses a permission');
  }
  return named(label, meaning.risk === 'unknown' ? (dialogRisk(target) ?? 'unknown') : meaning.risk, target);
}

function judgeButton(target: Target): InputVerdict {
  const labels = labelsOf(target);
  const [label] = labels;
  if (target.opensMenu) return harmless('Opens a menu');
  const own = labels.map((each) => judgeOwnWords(target, each)).filter((each) => each !== undefined);
  const [worded] = own.sort((a, b) => b.findings.length - a.findings.length);
  if (worded) return worded;
  if (kindOf(target.program) === 'calculator' && !target.dialog) return harmless('Only calculates');
  if (label === undefined) return unknownControl(target);
  if (mentions('discard', ...labels)) return named(label, 'deletes', target);
  if (labels.every((each) => isListed('dismiss', each))) return harmless('Backs out');
  const isDefault = target.submit === target.name;
  const handsIn = maySubmit(target);
  const byForm = (isDefault ? judgeForm(target) : undefined) ?? (handsIn ? judgeChosen(target) : undefined);
  if (byForm) return byForm;
  const picks = isDefault && mentions('picksFile', target.dialog);
  if (!picks && (isListed('neutral', label) || isListed('savesElsewhere', label)))
    return harmless('Only looks or chooses');
  // "Save settings" saves, though "Settings" only shows them. Other such names may lead away from what the hints say.
  const saves = mentions('save', label) && !mentions('savesElsewhere', label);
  const asides = ['dismiss', 'neutral', 'savesElsewhere'] as const;
  if (!saves && !picks && asides.some((list) => mentions(list, label))) return unknownControl(target);
  if (isWeb(target) && labels.some((each) => PRICE.test(each))) return named(label, 'pays', target);
  return (
    judgeByDialog(target, label) ??
    (handsIn && (target.submit === undefined || mayPay(target)) ? judgeForm(target) : undefined) ??
    (saves && (isWeb(target) || !target.dialog) ? judgeSave(target) : unknownControl(target))
  );
}

function judgeSwitch(target: Target): InputVerdict {
  for (const label of labelsOf(target)) {
    const risk = meaningOf(label, 'actions')?.risk;
    if (risk === 'consents' && !target.checked) return named(label, risk, target);
    // Choosing among options commits to nothing until the form is sent. On a page with no form, it acts at once.
    const inMenu = target.role.endsWith('menu item') && !isWeb(target);
    const waits =
      target.role === 'radio button' && !(isWeb(target) && !target.form && !target.submit && !target.dialog);
    if (risk !== 'consents' && !waits && !inMenu && mentions('permissions', label)) {
      return named(label, 'account', target);
    }
    if (risk === 'consents' && mentions('permissions', label)) return named(label, 'account', target);
    if (risk && target.role !== 'radio button' && ['account', 'credential', 'publishes'].includes(risk)) {
      return named(label, risk, target);
    }
    if (risk === 'pays' && target.role !== 'radio button' && !target.checked)
      return named(label, risk, target);
  }
  return unknownControl({ ...target, dialog: undefined });
}

/** A plain link opens a page. Its words may be that page's title, so they only raise a doubt. */
function judgePlainLink(target: Target, link: string): InputVerdict {
  const byName = labelsOf(target).map((label) => {
    const meaning = meaningOfLabel(label, 'actions');
    return meaning && doubted(named(label, meaning.risk, target));
  });
  return together(judgeLink(link) ?? harmless('Only follows a link'), ...byName);
}

/** Anything else that may take a click. Its text counts as a hint only when it is worded as a command. */
function judgeOther(target: Target): InputVerdict {
  const { link, role, clickable } = target;
  // An empty script is how old pages make a button, which its name then describes.
  const placeholder = /^javascript:\s*(void\s*\(?0?\)?)?;?$/i.test(link ?? '');
  const byAddress = link === undefined || placeholder ? undefined : judgeLink(link);
  const isControl = role === 'link' || role === 'slider' || clickable;
  const hints = labelsOf(target).map((label) => {
    const meaning = meaningOfLabel(label, 'actions');
    const words = wordCount(normalise(label));
    const isCommand = isControl
      ? words <= 4 || (meaning?.atEdge && words <= LONGEST_COMMAND_WORDS)
      : words <= 3 && isWeb(target) && role !== 'table cell';
    if (meaning && isCommand) return named(label, meaning.risk, target);
    const answers = isControl && words <= 3 && !mentions('dismiss', label) && !mentions('neutral', label);
    return answers ? judgeByDialog(target, label) : undefined;
  });
  return together(unknownControl(target), byAddress, ...hints);
}

/** What clicking a readable control, or pressing it from the keyboard, would do. */
export function judgeControl(target: Target): InputVerdict {
  const { role, link } = target;
  if (isField(target)) return harmless('Only places the cursor');
  if (role === 'toggle button' && isWeb(target) && mentions('permissions', target.name))
    return judgeSwitch(target);
  if (BUTTON.test(role)) return judgeButton(target);
  if (SWITCH.test(role)) return judgeSwitch(target);
  if (role === 'link' && link !== undefined && !/^javascript:|#!?$/i.test(link.trim()))
    return judgePlainLink(target, link);
  if (PAINTED.test(role)) {
    const known =
      !isWeb(target) && kindOf(target.program) !== undefined && kindOf(target.program) !== 'browser';
    if (known || target.name === 'Desktop') return harmless('Only selects or draws');
    return unreadable('The program draws this area itself, so Deskhand cannot tell what is there.');
  }
  // Qt lays a bare box over a text area.
  if (role === 'filler' && kindOf(target.program) === 'editor' && !target.name)
    return harmless('Only places the cursor');
  // A page can listen for clicks on a row without saying so.
  const selects =
    INERT.test(role) ||
    (ROW.test(role) && !isWeb(target) && (role !== 'icon' || kindOf(target.program) === 'files'));
  return selects && !(role === 'paragraph' && target.clickable)
    ? harmless('Only opens or selects')
    : judgeOther(target);
}

/** The button that Enter presses from elsewhere in a form or dialog. */
export function judgeSubmit(target: Target, name: string): InputVerdict {
  const { program, window, url, dialog, form, chosen } = target;
  return judgeButton({
    readable: true,
    role: 'push button',
    name,
    submit: name,
    program,
    window,
    url,
    dialog,
    form,
    chosen,
  });
}
