import type { Target } from '../../../shared/actions/effects.ts';
import type { Risk } from '../../../shared/actions/verdicts.ts';
import { kindOf } from '../../screen/accessibility/program-kinds.ts';
import { siteOf } from '../sites.ts';
import { judgeLink } from './addresses.ts';
import { judgeChosen, judgeForm, mayPay } from './forms.ts';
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
const LONGEST_BUTTON_WORDS = 14;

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
function unknownControl(target: Target): InputVerdict {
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

/** In an editor, deleting a row or replacing a word is an edit, which Undo takes back and only saving keeps. */
const mayBeEdit = (target: Target, risk: Risk): boolean =>
  kindOf(target.program) === 'editor' &&
  (risk === 'deletes' || risk === 'overwrites') &&
  !QUESTION.test(target.dialog ?? '') &&
  !mentions('files', target.name, target.dialog) &&
  !mentions('discard', target.name);

export function judgeSave(target: Target): InputVerdict {
  if (/^https?:/.test(target.url ?? ''))
    return risky('overwrites', 'It saves changes on the site, in place of what is there now.');
  if (mentions('untitled', target.window, target.dialog)) return harmless('The document has no file yet');
  // A dialog that chooses a new name asks again before it overwrites, and one about changes does not.
  if (target.dialog && !QUESTION.test(target.dialog) && !dialogRisk(target)) return unknownControl(target);
  return risky(
    'overwrites',
    `It saves over the existing file of ${quote(target.dialog ?? target.window, 160)}.`,
  );
}

/** For an answer that says nothing itself, such as OK, Continue or a letter. */
export function judgeByDialog(target: Target, answer: string): InputVerdict | undefined {
  const risk = dialogRisk(target);
  if (!risk && mentions('save', target.dialog)) return judgeSave(target);
  if (!risk || mayBeEdit(target, risk)) return undefined;
  const dialog = quote(target.dialog ?? '', 160);
  return risky(risk, `${quote(answer)} may answer ${dialog}, which looks as if it would ${WOULD[risk]}.`);
}

/** A whole card or row can be one control, and what it quotes is not what it does. */
function judgeName(target: Target, mostWords: number, ...more: 'buttonActions'[]): InputVerdict | undefined {
  for (const label of labelsOf(target)) {
    const risk = meaningOfLabel(label, 'actions', ...more)?.risk;
    if (!risk || wordCount(normalise(label)) > mostWords) continue;
    if (mayBeEdit(target, risk))
      return doubted(risky(risk, `${quote(label)} may ${WOULD[risk]}, or be an edit that Undo takes back.`));
    // "Block" changes an account on a profile, but may only say no in a prompt.
    if (target.dialog && isListed('dismiss', label)) return unknownControl(target);
    return named(label, risk === 'unknown' ? (dialogRisk(target) ?? risk) : risk, target);
  }
  return undefined;
}

function judgeButton(target: Target): InputVerdict {
  const labels = labelsOf(target);
  const [label] = labels;
  if (target.opensMenu) return harmless('Opens a menu');
  const worded = judgeName(target, LONGEST_BUTTON_WORDS, 'buttonActions');
  if (worded) return worded;
  if (kindOf(target.program) === 'calculator' && !target.dialog) return harmless('Only calculates');
  if (label === undefined) return unknownControl(target);
  if (mentions('discard', ...labels)) return named(label, 'deletes', target);
  if (labels.every((each) => isListed('dismiss', each))) return harmless('Backs out');
  const isDefault = target.submit === target.name;
  const byForm = (isDefault ? judgeForm(target) : undefined) ?? judgeChosen(target);
  if (byForm) return byForm;
  const picks = isDefault && mentions('picksFile', target.dialog);
  if (!picks && (isListed('neutral', label) || isListed('savesElsewhere', label)))
    return harmless('Only looks or chooses');
  if (mentions('save', label) && !mentions('savesElsewhere', label) && !picks) return judgeSave(target);
  if (isWeb(target) && labels.some((each) => PRICE.test(each))) return named(label, 'pays', target);
  // Such a name may lead away from what its dialog or form is about.
  if (!picks && (mentions('dismiss', label) || mentions('neutral', label))) return unknownControl(target);
  return (
    judgeByDialog(target, label) ?? (mayPay(target) ? judgeForm(target) : undefined) ?? unknownControl(target)
  );
}

/** Most switches only choose an option, whatever their words. These kinds of choice bind the person. */
function judgeSwitch(target: Target): InputVerdict {
  for (const label of labelsOf(target)) {
    const risk = meaningOf(label, 'actions')?.risk ?? 'unknown';
    if (
      !target.checked &&
      (risk === 'consents' ||
        (target.role !== 'radio button' && /^(account|credential|publishes|pays)$/.test(risk)))
    )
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

/** Anything else that may take a click. Its text counts as a hint only when it is as short as a command. */
function judgeOther(target: Target): InputVerdict {
  const { link = '', role, clickable } = target;
  // An empty script is how old pages make a button, which its name then describes.
  const byAddress = /^javascript:\s*(void\s*\(?0?\)?)?;?$/i.test(link) ? undefined : judgeLink(link);
  const isControl = role === 'link' || role === 'slider' || clickable;
  const mostWords = isControl ? 7 : isWeb(target) && role !== 'table cell' ? 3 : 0;
  return together(unknownControl(target), byAddress, judgeName(target, mostWords));
}

/** What clicking a readable control, or pressing it from the keyboard, would do. */
export function judgeControl(target: Target): InputVerdict {
  const { role, link } = target;
  if (target.certificate) {
    const site = quote(siteOf(target.url) ?? 'the site');
    return risky(
      'consents',
      `It accepts the certificate of ${site}, which the browser does not trust (${target.certificate}). Someone else could be posing as that site.`,
    );
  }
  if (isField(target)) return harmless('Only places the cursor');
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
export const judgeSubmit = (target: Target, name: string): InputVerdict =>
  judgeButton({ ...target, role: 'push button', name, caption: undefined, opensMenu: false });
