import type { Target } from '../../../shared/actions/effects.ts';
import { type InputVerdict, quote, risky, WOULD } from './judgement.ts';
import { meaningOf, mentions } from './vocabulary.ts';

export const mayPay = ({ form }: Target): boolean => mentions('paymentFields', ...(form?.fields ?? []));

/** What handing in the target's form amounts to, where its fields tell. */
export function judgeForm(target: Target): InputVerdict | undefined {
  const { form, url } = target;
  const to = URL.parse(url ?? '')?.hostname;
  const where = to ? ` to ${quote(to)}` : '';
  if (mayPay(target)) return risky('pays', `It submits payment details${where}.`);
  return form?.password || mentions('secretFields', ...(form?.fields ?? []))
    ? risky('credential', `It submits a password or a code${where}.`)
    : undefined;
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
