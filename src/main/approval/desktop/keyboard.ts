import type { Effect, Target } from '../../../shared/actions/effects.ts';
import { kindOf } from '../../screen/accessibility/program-kinds.ts';
import { type Chord, onlyMoves, pastes, readChords } from './chords.ts';
import { BUTTON, judgeByDialog, judgeControl, judgeSave, PAINTED, ROW, SWITCH } from './controls.ts';
import { isPlainEditor, judgeDefault, judgeEnterInField, judgeFieldEntry } from './fields.ts';
import {
  harmless,
  type InputVerdict,
  isField,
  isFileManager,
  isWeb,
  mayUpload,
  quote,
  risky,
  together,
  unknown,
  unreadableProgram,
} from './judgement.ts';
import { judgeOpening } from './pointer.ts';
import { findCardNumber, TOKEN } from './sensitive.ts';

/** The address bar, the menus and the tabs. */
const BROWSER_KEYS = /^alt\+[defvbth\d]$/;

/** These mean the same in nearly every program: the clipboard, Undo, finding, opening, zooming and going back. */
const COMMON_KEYS =
  /^(ctrl\+([acflnotvxyz]|plus|minus|equal|0|Insert|shift\+[svz])|alt\+(Left|Right)|shift\+(Insert|F10)|Menu|F(10|11))$/;
/** Another view, or a box that asks for a name. */
const FILE_MANAGER_KEYS = /^(F2|ctrl\+([1-4h]|shift\+n))$/;
const TEXT_KEYS = /^ctrl\+([biu]|BackSpace|Delete)$/;
/** A press of one of these changes a list's choice or a slider's value, and a page can act on that at once. */
const CHOOSES = /^(combo box|radio button|slider)$/;

const unknownKey = ({ name }: Chord): InputVerdict =>
  unknown(`Deskhand cannot tell what ${quote(name)} does here.`);
const isPressable = ({ role }: Target): boolean => BUTTON.test(role) || role === 'link';
const isPainted = (target: Target): boolean => PAINTED.test(target.role) && judgeControl(target).unreadable;

function judgeEnter(target: Target): InputVerdict {
  if (isField(target)) return judgeEnterInField(target);
  if (isPressable(target) || isPainted(target) || target.role === 'menu') return judgeControl(target);
  if (isPlainEditor(target) && !SWITCH.test(target.role)) return harmless('Only edits text');
  return together(judgeControl(target), judgeOpening(target), judgeDefault(target));
}

function judgeSpace(target: Target): InputVerdict {
  const presses = isPressable(target) || SWITCH.test(target.role) || isPainted(target);
  return presses ? judgeControl(target) : harmless('Only scrolls or selects');
}

/** Outside a text field, Delete in a list or a file manager is known to delete what is selected. */
function judgeDelete({ program, role, name }: Target, chord: Chord): InputVerdict | undefined {
  const kind = kindOf(program);
  const isList = kind === 'files' || kind === 'mail' || (ROW.test(role) && kind !== 'editor');
  if (chord.key !== 'Delete' || !isList) return undefined;
  const what = name && ROW.test(role) ? `${quote(name)} and whatever else is selected` : 'what is selected';
  return risky(
    'deletes',
    `It deletes ${what} in ${quote(program)}${chord.name === 'shift+Delete' ? ', for good' : ''}.`,
  );
}

/** Plain letters pick a menu's item, a list's option or a dialog's button. */
function judgeLetters(target: Target, letters: string): InputVerdict | undefined {
  if (/^(menu|(check |radio )?menu item)$/.test(target.role) && !isWeb(target))
    return risky('unknown', 'A letter picks an item of the open menu, and Deskhand cannot tell which.');
  if (isPainted(target)) return judgeControl(target);
  if (!isWeb(target)) return /^[cn]$/.test(letters) ? undefined : judgeByDialog(target, letters);
  return /^(combo box|menu item)$/.test(target.role)
    ? judgeControl({ ...target, role: 'menu item', name: letters, opensMenu: false, form: undefined })
    : undefined;
}

function judgeShortcut(target: Target, { name, key }: Chord): InputVerdict | undefined {
  const kind = kindOf(target.program);
  if (/^(ctrl\+.*Return|alt\+s)$/.test(name) && (kind === 'mail' || kind === 'chat'))
    return risky('sends', 'This shortcut sends what has been written.');
  if (/^ctrl\+(alt\+)?s$/.test(name) && (kind === undefined || kind === 'editor')) return judgeSave(target);
  if (!/^alt\+(shift\+)?\w$/.test(name)) return undefined;
  // A browser's request for a permission takes its keys without taking the focus, and so do a page's access keys.
  if (kind === 'browser' && !BROWSER_KEYS.test(name))
    return risky('unknown', 'The key may press a button of the page, or answer a question of the browser’s.');
  return /^[cn]$/.test(key) ? undefined : judgeByDialog(target, name);
}

function judgeChord(target: Target, chord: Chord): InputVerdict {
  const { key, name, command } = chord;
  const [kind, field] = [kindOf(target.program), isField(target)];
  // In a page's open list, Tab chooses too.
  if (key === 'Tab' && target.role === 'menu item' && kind === 'browser') return judgeControl(target);
  if (onlyMoves(chord)) {
    const chooses = CHOOSES.test(target.role) && !field && !/^(Tab|Escape|)$/.test(key);
    return chooses ? unknownKey(chord) : harmless('Only moves about');
  }
  const known = judgeShortcut(target, chord) ?? (field ? undefined : judgeDelete(target, chord));
  if (known) return known;
  if (!target.readable) return unreadableProgram(target);
  const inEditor = isPlainEditor(target) || kind === 'calculator';
  if (name === 'shift+Return' && target.multiline && !inEditor) return unknownKey(chord);
  if (key === 'Return' && !(inEditor && field))
    return together(judgeEnter(target), name === key ? undefined : unknownKey(chord));
  const types = !command && !/^(F\d+|XF86.*)$/.test(key);
  const edits = (field || inEditor) && (types || TEXT_KEYS.test(name));
  const isCommon =
    COMMON_KEYS.test(name) ||
    (kind === 'browser' && BROWSER_KEYS.test(name)) ||
    (isFileManager(target) && FILE_MANAGER_KEYS.test(name));
  const plain =
    edits || isCommon ? harmless(edits ? 'Only edits text' : 'A common shortcut') : unknownKey(chord);
  const enters = pastes(chord) || (types && key !== 'Delete' && key !== 'BackSpace');
  if (field) return (enters ? judgeFieldEntry(target) : undefined) ?? plain;
  if (key === 'space') return together(judgeSpace(target), command ? plain : undefined);
  const byLetter = !command && key.length === 1 ? judgeLetters(target, key) : undefined;
  return byLetter ?? (isPainted(target) ? judgeControl(target) : plain);
}

/** These reach the session itself, whichever window has the focus. */
export function judgeSessionKeys(chord: readonly string[]): InputVerdict | undefined {
  const ends = readChords(chord).some(({ name }) =>
    /^ctrl\+alt\+(shift\+)?(Delete|BackSpace|F\d+)$|^XF86(PowerOff|LogOff|Sleep)$|Sys_Req$/.test(name),
  );
  return ends ? risky('unknown', 'This shortcut can end or leave the whole desktop session.') : undefined;
}

export function judgeKeys({ chord, repeat, target }: Extract<Effect, { type: 'keys' }>): InputVerdict {
  const chords = readChords(chord);
  const [first = harmless('Presses nothing'), ...rest] = chords.map((each) => judgeChord(target, each));
  const presses = ({ key }: Chord): boolean => key === 'Return' || (key === 'space' && !isField(target));
  const stays =
    target.multiline ||
    isPlainEditor(target) ||
    target.role.startsWith('document') ||
    target.place === 'search';
  const blind =
    chords.some((each, index) => presses(each) && (index > 0 || (repeat > 1 && each.key === 'Return'))) &&
    !stays &&
    target.readable;
  return together(
    first,
    ...rest,
    blind ? risky('unknown', 'The later key presses go to whatever the first one brings up.') : undefined,
  );
}

function judgeContent(text: string, target: Target): InputVerdict | undefined {
  if (!mayUpload(target)) return undefined;
  const card = findCardNumber(text);
  if (card) return risky('credential', 'The text holds what looks like a card number.', card);
  const token = TOKEN.exec(text);
  if (!token) return undefined;
  return risky('credential', 'The text holds what looks like a key or a token.', {
    start: token.index,
    end: token.index + token[0].length,
  });
}

export function judgeText({ text, target }: Extract<Effect, { type: 'text' }>): InputVerdict {
  if (!target.readable) return judgeContent(text, target) ?? unreadableProgram(target);
  const field = isField(target);
  const editor = isPlainEditor(target) && !isPressable(target) && !target.role.includes('menu');
  if (editor) return (field ? judgeFieldEntry(target) : undefined) ?? harmless('Only types text');

  // From a Tab on, or from an Enter outside a text area, the keys go somewhere else.
  const leaves = text.search(target.multiline ? /\t/ : /[\t\r\n]/);
  const here = leaves < 0 ? text : text.slice(0, leaves + 1);
  const later = text.slice(here.length).replace(text[leaves] === '\r' ? /^\n/ : /^$/, '');
  const newline = here.search(/[\r\n]/);
  const enter = newline < 0 ? undefined : judgeEnter(target);
  const marked = enter && {
    ...enter,
    findings: enter.findings.map((each) => ({ ...each, span: { start: newline, end: newline + 1 } })),
  };
  const letters = here.replace(/\s/g, '');
  const blind = /[^\t]/.test(later)
    ? risky(
        'unknown',
        `What follows the ${text[leaves] === '\t' ? 'Tab' : 'Enter'} goes to another control, which Deskhand cannot see yet.`,
        {
          start: leaves,
          end: text.length,
        },
      )
    : undefined;
  return together(
    harmless('Only types text'),
    field ? judgeFieldEntry(target) : undefined,
    !field && letters
      ? (judgeLetters(target, here.trim()) ?? unknown('Outside a field, letters may be commands.'))
      : undefined,
    !field && here.includes(' ') ? judgeSpace(target) : undefined,
    judgeContent(text, target),
    marked,
    blind,
  );
}
