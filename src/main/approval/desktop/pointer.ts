import type { Effect, Target } from '../../../shared/actions/effects.ts';
import { isProgramFile } from '../../files/sensitive-paths.ts';
import { kindOf } from '../../screen/accessibility/program-kinds.ts';
import { sameTarget } from '../../screen/accessibility/same-target.ts';
import { PASTE_RUNS, runs } from './command-lines.ts';
import { BUTTON, judgeControl, PAINTED, ROW } from './controls.ts';
import { judgeFieldEntry } from './fields.ts';
import { type InputHistory, opens, pendingLine } from './input-history.ts';
import {
  harmless,
  type InputVerdict,
  isField,
  isManagersMenu,
  isWeb,
  MENU_ENTRY,
  mayUpload,
  placeOf,
  quote,
  risky,
  together,
  unknown,
  unreadableProgram,
} from './judgement.ts';
import { normalise, wordCount } from './phrases.ts';
import { mentions } from './vocabulary.ts';

type Pointer = Extract<Effect, { type: 'pointer' }>;

const OPENS_MENU = /^(menu|menu item|combo box|toggle button|push button menu)$/;

/** Opening a file in a file manager runs it, if it is a program. */
export function judgeOpening({ program, role, name }: Target): InputVerdict | undefined {
  if (kindOf(program) !== 'files') return undefined;
  if (role === 'table cell' && !name)
    return unknown('Deskhand cannot tell which file this opens, or whether that is a program.');
  return isProgramFile(name) ? risky('installs', `Opening ${quote(name)} may run or install it.`) : undefined;
}

/** A launcher's own button does what Enter does. */
function judgeLaunch(target: Target, history: InputHistory): InputVerdict {
  const line = pendingLine(history, { ...target, place: 'launcher' });
  if (line.known && line.text) return runs(line.text);
  return risky('unknown', 'It starts what the launcher holds, which Deskhand cannot tell.');
}

function judgeClick(effect: Pointer, history: InputHistory): InputVerdict {
  const { target, button } = effect;
  const place = placeOf(target);
  if (isManagersMenu(target)) return MENU_ENTRY;
  if (place === 'window-manager') return harmless('Only opens or arranges');
  if (place === 'terminal') return button === 'middle' ? PASTE_RUNS : harmless('Only selects');
  if (!target.readable) return unreadableProgram(target);
  // A menu's items answer to every button.
  if (button === 'right' && !target.role.endsWith('menu item')) return harmless('Opens a menu');
  if (button === 'middle' && isField(target)) return judgeFieldEntry(target) ?? harmless('Only pastes text');
  if (
    kindOf(target.program) === 'launcher' &&
    target.role === 'push button' &&
    !mentions('dismiss', target.name) &&
    !mentions('neutral', target.name)
  ) {
    return judgeLaunch(target, history);
  }
  const twice = opens(effect, history) && !isField(target);
  return together(
    judgeControl(target),
    twice ? judgeOpening(target) : undefined,
    twice && ROW.test(target.role) && target.submit
      ? judgeControl({ ...target, role: 'push button', name: target.submit })
      : undefined,
  );
}

function judgeDrag(from: Target, to: Target): InputVerdict {
  // A press on the bare desktop or a panel can open a menu, in which the release chooses.
  if (isManagersMenu(to) || (placeOf(from) === 'window-manager' && !from.name)) return MENU_ENTRY;
  if (placeOf(from) === 'window-manager') return harmless('Only moves or resizes a window');
  const what = from.name ? quote(from.name) : 'the selection';
  const isTrash = mentions('trash', to.name, to.caption) && wordCount(normalise(to.name)) <= 5;
  const intoTrashWindow =
    kindOf(to.program) === 'files' && from.window !== to.window && mentions('trash', to.window);
  if ((isTrash && from.name !== to.name) || intoTrashWindow)
    return risky('deletes', `It drops ${what} into the wastebasket.`);
  if (kindOf(from.program) === 'files' && mayUpload(to))
    return risky('sends', `Dropping ${what} there may upload it.`);
  const blind = [from, to].find((end) => !end.readable && !placeOf(end));
  if (blind) return unreadableProgram(blind);
  if (placeOf(from) === 'terminal') return harmless('Only selects');
  if (to.role.endsWith('menu item')) return judgeControl(to);
  // A press and a release on one control are a click, and "Slide to pay" has a button for a handle.
  if (sameTarget(from, to) || from.role === 'slider' || PAINTED.test(from.role) || BUTTON.test(from.role))
    return judgeControl(from);
  const isBlind = kindOf(from.program) === 'files' && PAINTED.test(to.role) && !to.name;
  return isBlind || (isWeb(from) && !isField(from))
    ? unknown('Deskhand cannot tell what this drag does.')
    : harmless('Only moves or selects');
}

/** A drag's end is read before its press, and so before any menu that the press opens. */
function judgeWholeDrag(from: Target, to: Target): InputVerdict {
  const leaves = !sameTarget(from, to) || from.role === 'combo box';
  const blind = OPENS_MENU.test(from.role) && !isField(from) && !placeOf(from) && leaves;
  return together(
    judgeDrag(from, to),
    blind
      ? risky(
          'unknown',
          'The press may open a menu, and Deskhand cannot tell what the release would choose in it.',
        )
      : undefined,
  );
}

export function judgePointer(effect: Pointer, history: InputHistory): InputVerdict {
  const { gesture, target, dropTarget } = effect;
  switch (gesture) {
    case 'scroll':
      return target.role === 'combo box' && !isWeb(target)
        ? unknown('The wheel may change what is chosen in this list.')
        : harmless('Only scrolls');
    case 'move':
      return harmless('Only moves the pointer');
    case 'drag':
      return judgeWholeDrag(target, dropTarget ?? { ...target, readable: false, place: undefined });
    case 'release':
      return history.pressed && !sameTarget(history.pressed, target)
        ? judgeDrag(history.pressed, target)
        : judgeClick(effect, history);
    // Many controls act as the button goes down.
    case 'press':
    case 'click':
      return judgeClick(effect, history);
  }
}
