import type { Target } from '../../../shared/actions/effects.ts';
import { kindOf } from '../../screen/accessibility/program-kinds.ts';
import { dialogRisk, judgeSubmit } from './controls.ts';
import { judgeForm } from './forms.ts';
import { harmless, type InputVerdict, isWeb, quote, risky, together, unknown, WOULD } from './judgement.ts';
import { meaningOf, mentions } from './vocabulary.ts';

/** A message box stands nearly alone. Among this many fields it is part of a form, where Enter only breaks the line. */
const FIELDS_OF_A_FORM = 3;

const fieldName = ({ name, caption }: Target): string =>
  name || caption ? `the field ${quote(name || caption || '')}` : 'this field';

export function isSearchField(target: Target): boolean {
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

/** A text area of a desktop program, in which Enter and Tab are only characters. */
export function isPlainEditor(target: Target): boolean {
  if (isWeb(target) || target.dialog || kindOf(target.program) === 'chat') return false;
  return kindOf(target.program) === 'editor' || (target.multiline === true && !isMessageBox(target));
}

function isMessageBox(target: Target): boolean {
  const { name, caption, submit, program, form } = target;
  if (kindOf(program) === 'chat') return true;
  if (target.multiline) {
    if (kindOf(program) === 'mail' || mentions('bodyFields', name, caption)) return false;
    if ((form?.fields.length ?? 0) >= FIELDS_OF_A_FORM) return false;
  }
  const risk = submit === undefined ? undefined : meaningOf(submit, 'actions')?.risk;
  return (
    mentions('messageFields', name, caption) ||
    (target.multiline === true && (risk === 'sends' || risk === 'publishes'))
  );
}

/** Enter where nothing takes it itself, so that it goes to the default button. */
export function judgeDefault(target: Target): InputVerdict | undefined {
  if (target.submit !== undefined) return judgeSubmit(target, target.submit);
  const risk = dialogRisk(target);
  if (!risk) return undefined;
  return risky(
    risk,
    `Enter may answer ${quote(target.dialog ?? '', 160)}, which looks as if it would ${WOULD[risk]}.`,
  );
}

export function judgeEnterInField(target: Target): InputVerdict {
  const { url, form, submit } = target;
  if (url?.startsWith('devtools:'))
    return risky('unknown', 'Enter runs what is typed here as code in the page.');
  if (target.role === 'password text') return risky('credential', 'Enter submits the password.');
  // Among a form's other fields, "Your query" or "How did you find us?" is no search box.
  const asksAside =
    isWeb(target) &&
    !target.place &&
    target.inputType !== 'search' &&
    (form?.fields.length ?? 0) > 1 &&
    submit !== undefined;
  if (isSearchField(target) && !form?.password && !asksAside) return harmless('Only searches');
  if (isPlainEditor(target)) return harmless('Only starts a new line');
  if (isMessageBox(target)) return risky('sends', `Enter may send what is in ${fieldName(target)}.`);
  const unsure = unknown(`Deskhand cannot tell what Enter does in ${fieldName(target)}.`);
  if (target.multiline) return isWeb(target) ? unsure : harmless('Only starts a new line');
  return together(unsure, judgeDefault(target), isWeb(target) ? judgeForm(target) : judgeFieldEntry(target));
}
