import type { Target } from '../../../shared/actions/effects.ts';
import type { Risk } from '../../../shared/actions/verdicts.ts';
import { kindOf } from '../../screen/accessibility/program-kinds.ts';
import { isReadingMatter, judgeLink } from './addresses.ts';
import { hasSecretField, isSearchForm, judgeChosen, judgeForm, maySubmit } from './forms.ts';
import { harmless, type InputVerdict, isField, isWeb, quote, risky, unreadable, WOULD } from './judgement.ts';
import { normalise, wordCount } from './phrases.ts';
import { isForeign, meaningOf, mentions } from './vocabulary.ts';

export const BUTTON = /^(push button|button|toggle button|push button menu|menu item)$/;
export const SWITCH = /^(check box|switch|radio button|check menu item|radio menu item)$/;
export const PAINTED = /^(canvas|drawing area|embedded|unknown)$/;
export const ROW =
  /^(list item|table cell|table row|tree item|icon|list|list box|table|tree|tree table|layered pane)$/;
const QUESTION = /[?？؟]/;
/** Signs that need no words: arrows, sums, menus. */
const PLAIN_SIGN = /^[-+−±=*/÷%.,<>«»‹›←↑↓▲▼◀▶⋮⋯…☰≡?#()√^\s]+$/;
const PRICE = /\p{Sc} ?\d|\d ?(\p{Sc}|[元円])/u;
/** A channel's name, or a headline with a subtitle. */
const HEADLINE = /^#|: (\S+ ){2}/;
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
  if (!risk) {
    const unknown = isForeign(dialog) && isPending(dialog);
    return unknown ? unreadable('The dialog is in a language that Deskhand does not know.') : undefined;
  }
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
  if (label === undefined) {
    if (PLAIN_SIGN.test(target.name) || kindOf(target.program) === 'calculator')
      return harmless('An ordinary control');
    if (isSearchForm(target)) return harmless('Only searches');
    return unreadable('The button has no name, so Deskhand cannot tell what it does.');
  }
  if (mentions('discard', ...labels)) return named(label, 'deletes', target);
  if (labels.every((each) => mentions('dismiss', each))) return harmless('Backs out');
  if (
    labels.some(isForeign) ||
    !/[\p{L}\p{N}]/u.test(labels.join('') + (PLAIN_SIGN.test(label) ? 'a' : ''))
  ) {
    return unreadable(`Deskhand does not know what ${quote(label)} means.`);
  }

  const submits = target.submit === target.name;
  if (submits && hasSecretField(target)) return judgeForm(target);
  const handsIn = maySubmit(target);
  const chosen = handsIn ? judgeChosen(target) : undefined;
  if (chosen) return chosen;
  const saves = mentions('save', label);
  // "Save settings" saves, though "Settings" only shows them; "Save as" and "Save draft" lose nothing.
  const elsewhere = mentions('savesElsewhere', label);
  const picks = mentions('picksFile', target.dialog) && submits;
  if (elsewhere || (!saves && !picks && mentions('neutral', label))) return harmless('Only looks or chooses');
  if (isWeb(target) && labels.some((each) => PRICE.test(each))) return named(label, 'pays', target);
  const byDialog = judgeByDialog(target, label);
  if (byDialog) return byDialog;
  if (isWeb(target) && !submits && mentions('agree', label)) {
    // On a site, yes to any question is passed on to someone.
    const what = target.dialog
      ? quote(target.dialog, 160)
      : 'something that Deskhand cannot find on the page';
    return risky('unknown', `${quote(label)} agrees to ${what}.`);
  }
  // A script can hand in a form from any of its buttons.
  if ((target.submit === undefined || handsIn) && hasSecretField(target)) return judgeForm(target);
  if (saves && (isWeb(target) || !target.dialog)) return judgeSave(target);
  const movesOn = mentions('next', label) || isSearchForm(target);
  return handsIn && isWeb(target) && !movesOn ? judgeForm(target) : harmless('An ordinary control');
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
  return harmless('Only ticks or chooses');
}

/** Links and clickable text mostly lead somewhere; they count only when worded as a command. */
function judgeLinkLike(target: Target): InputVerdict {
  const { link } = target;
  const scripted = link === undefined || /^javascript:|#!?$/i.test(link.trim());
  const labels = labelsOf(target);
  for (const label of labels) {
    const meaning = meaningOfLabel(label, 'actions');
    const words = wordCount(normalise(label));
    const isCommand = meaning && (words <= 4 || (meaning.atEdge && words <= LONGEST_COMMAND_WORDS));
    const isTitle =
      QUESTION.test(label) ||
      HEADLINE.test(label) ||
      mentions('reading', label) ||
      (!scripted && words > 2 && isReadingMatter(link));
    if (isCommand && !isTitle) return named(label, meaning.risk, target);
  }
  // An empty script is how old pages make a button, which its name then describes.
  const placeholder = /^javascript:\s*(void\s*\(?0?\)?)?;?$/i.test(link ?? '');
  const byAddress = link === undefined || placeholder ? undefined : judgeLink(link);
  if (byAddress) return byAddress;
  const [label] = labels;
  if (!scripted) return harmless('Only follows a link');
  if (label === undefined)
    return unreadable('The control has no name, so Deskhand cannot tell what it does.');
  const answers =
    wordCount(normalise(label)) <= 3 && !mentions('dismiss', label) && !mentions('neutral', label);
  return (answers ? judgeByDialog(target, label) : undefined) ?? harmless('An ordinary control');
}

/** What clicking a readable control, or pressing it from the keyboard, would do. */
export function judgeControl(target: Target): InputVerdict {
  const { role } = target;
  if (isField(target)) return harmless('Only places the cursor');
  if (role === 'toggle button' && isWeb(target) && mentions('permissions', target.name))
    return judgeSwitch(target);
  if (BUTTON.test(role)) return judgeButton(target);
  if (SWITCH.test(role)) return judgeSwitch(target);
  if (role === 'link') return judgeLinkLike(target);
  if (PAINTED.test(role)) {
    const known =
      !isWeb(target) && kindOf(target.program) !== undefined && kindOf(target.program) !== 'browser';
    if (known || target.name === 'Desktop') return harmless('Only selects or draws');
    return unreadable('The program draws this area itself, so Deskhand cannot tell what is there.');
  }
  if (/^(menu|combo box|page tab|heading|column header|table column header|document .*)$/.test(role)) {
    return harmless('Only opens or selects');
  }
  if (role === 'slider' || target.clickable)
    return judgeLinkLike(role === 'slider' ? { ...target, link: 'about:' } : target);
  // A page can listen for clicks on any text without saying so.
  const isShort = isWeb(target) && labelsOf(target).some((label) => wordCount(normalise(label)) <= 3);
  return isShort && /^(section|static|text|image|list item|panel)$/.test(role)
    ? judgeLinkLike({ ...target, link: 'about:' })
    : harmless('Only selects');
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
