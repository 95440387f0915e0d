import type { Target } from '../../../shared/actions/effects.ts';
import { type InputVerdict, isWeb, quote, risky, WOULD } from './judgement.ts';
import { meaningOf, mentions } from './vocabulary.ts';

/** What handing in the target's form amounts to. */
export function judgeForm({ form, url }: Target): InputVerdict {
  const to = URL.parse(url ?? '')?.hostname;
  const where = to ? ` to ${quote(to)}` : '';
  if (mentions('paymentFields', ...(form?.fields ?? [])))
    return risky('pays', `It submits payment details${where}.`);
  if (hasSecretField({ form })) return risky('credential', `It submits a password or a code${where}.`);
  return risky('sends', `It submits the form${where}.`);
}

export function hasSecretField({ form }: Pick<Target, 'form'>): boolean {
  const fields = form?.fields ?? [];
  return (
    form?.password === true || mentions('secretFields', ...fields) || mentions('paymentFields', ...fields)
  );
}

export function isSearchForm({ form, place }: Target): boolean {
  if (place === 'search' || mentions('searchFields', form?.name)) return true;
  return form?.fields.length === 1 && mentions('searchFields', ...form.fields);
}

/** Only a form's first submit button is marked as one, and a script can hand the form in from any other. */
export function maySubmit(target: Target): boolean {
  const { role, name, submit, form } = target;
  if (submit === name) return true;
  if (!isWeb(target) || role !== 'push button' || (submit === undefined && !form)) return false;
  // Not a day in a calendar, one more line of the form, "Forgot password" or "What is this?".
  const asides = ['extendsForm', 'lookAlikes', 'reading'] as const;
  return /\p{L}/u.test(name) && !asides.some((list) => mentions(list, name));
}

/** A plain Go or Apply does what the form's list says, such as "Move to Trash". */
export function judgeChosen({ name, chosen = [] }: Target): InputVerdict | undefined {
  for (const choice of chosen) {
    const meaning = meaningOf(choice, 'actions');
    if (meaning?.atEdge)
      return risky(
        meaning.risk,
        `${quote(name)} acts on the choice ${quote(choice)}, which looks as if it would ${WOULD[meaning.risk]}.`,
      );
  }
  return undefined;
}
