import type { Target } from '../../../shared/actions/effects.ts';
import { kindOf } from '../../screen/accessibility/program-kinds.ts';
import { judgeByDialog, judgeSubmit } from './controls.ts';
import { judgeForm } from './forms.ts';
import {
  harmless,
  type InputVerdict,
  isFileManager,
  isWeb,
  quote,
  risky,
  together,
  unknown,
} from './judgement.ts';
import { mentions } from './vocabulary.ts';

/** A file manager's box for a name. It refuses a name that is taken, or asks first. */
const NAMING = /^(rename|(creat(e|ing) )?(a )?new folder|create folder)\b/i;

const fieldName = ({ name, caption }: Target): string =>
  name || caption ? `the field ${quote(name || caption || '')}` : 'this field';

function isSearchField(target: Target): boolean {
  if (target.role === 'password text') return false;
  return (
    target.place === 'search' ||
    target.inputType === 'search' ||
    mentions('searchFields', target.name, target.caption)
  );
}

/** Whether putting anything into the field hands over a credential. */
export function judgeFieldEntry(target: Target): InputVerdict | undefined {
  const entry = (reason: string): InputVerdict => ({
    ...harmless(''),
    findings: [{ risk: 'credential', reason, ofField: true }],
  });
  if (target.role === 'password text' || target.inputType === 'password')
    return entry('It types into a password field.');
  // An editor's text area is named after its document.
  const isDocument = !isWeb(target) && (target.multiline || target.role.startsWith('document'));
  if (isDocument || isSearchField(target)) return undefined;
  const labels = [target.name, target.caption];
  if (mentions('paymentFields', ...labels))
    return entry(`It types payment details into ${fieldName(target)}.`);
  return mentions('secretFields', ...labels)
    ? entry(`It types a credential into ${fieldName(target)}.`)
    : undefined;
}

/** An editor's own window, in which Enter and Tab are only characters. */
export const isPlainEditor = (target: Target): boolean =>
  kindOf(target.program) === 'editor' && !isWeb(target) && !target.dialog;

/** Enter where nothing takes it itself, so that it goes to the default button. */
export const judgeDefault = (target: Target): InputVerdict | undefined =>
  target.submit === undefined ? judgeByDialog(target, 'Enter') : judgeSubmit(target, target.submit);

export function judgeEnterInField(target: Target): InputVerdict {
  const { url, form, name, caption, multiline } = target;
  const kind = kindOf(target.program);
  if (url?.startsWith('devtools:'))
    return risky('unknown', 'Enter runs what is typed here as code in the page.');
  if (target.role === 'password text') return risky('credential', 'Enter submits the password.');
  // Among a form's other fields, "Your query" or "How did you find us?" is no search box.
  if (isSearchField(target) && (form?.fields.length ?? 0) <= 1 && !form?.password)
    return harmless('Only searches');
  if (isPlainEditor(target)) return harmless('Only starts a new line');
  if (isFileManager(target) && target.dialog && NAMING.test(target.window))
    return harmless('Only gives a name');
  // Among a form's other fields, or in a mail's body, it only breaks the line.
  const isAlone =
    !multiline ||
    (kind !== 'mail' && !mentions('bodyFields', name, caption) && (form?.fields.length ?? 0) < 3);
  if (kind === 'chat' || (isAlone && mentions('messageFields', name, caption)))
    return risky('sends', `Enter may send what is in ${fieldName(target)}.`);
  const unsure = unknown(`Deskhand cannot tell what Enter does in ${fieldName(target)}.`);
  if (multiline) return unsure;
  return together(unsure, judgeDefault(target), isWeb(target) ? judgeForm(target) : judgeFieldEntry(target));
}
