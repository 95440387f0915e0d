import type { Effect, Target } from '../../../shared/actions/effects.ts';
import { readChords } from './chords.ts';
import { dialogRisk } from './controls.ts';
import { isField, isWeb, quote } from './judgement.ts';
import { meaningOf, mentions } from './vocabulary.ts';

/** A name and a password. A form with more is for signing up, or for changing something. */
const MOST_FIELDS = 2;

/** The identity of the form around a target, if all that the form does is sign in. */
function signInForm(target: Target): string | undefined {
  const { program, url, form, submit = '' } = target;
  if (!isWeb(target) || !form?.password || form.fields.length > MOST_FIELDS) return undefined;
  const secrets = form.fields.filter((name) => mentions('secretFields', name));
  if (secrets.length > 1 || mentions('paymentFields', ...form.fields)) return undefined;
  if (meaningOf(submit, 'buttonActions')?.risk !== 'credential' || meaningOf(submit, 'actions'))
    return undefined;
  if ((dialogRisk(target) ?? 'credential') !== 'credential') return undefined;
  return JSON.stringify([program, url, submit, form.fields]);
}

/** Typing a password and handing it in are one decision. Gives the sentence by which the card says so. */
export function signInNotice(effect: Effect): string | undefined {
  if (effect.type !== 'text' || effect.target.role !== 'password text' || /[\t\r\n]/.test(effect.text))
    return undefined;
  return (
    signInForm(effect.target) &&
    `Approving also lets the task press ${quote(effect.target.submit ?? '')} in this form, once.`
  );
}

function pressesEnter(effect: Effect): boolean {
  if (effect.type === 'text') return /^(\r?\n|\r)$/.test(effect.text);
  if (effect.type !== 'keys' || effect.repeat > 1) return false;
  return readChords(effect.chord).length === 1 && readChords(effect.chord)[0]?.name === 'Return';
}

/** Whether an action does nothing but hand in the form that holds this password field. */
export function signsIn(effect: Effect, field: Target | undefined): boolean {
  const form = field && signInForm(field);
  if (!form || !('target' in effect) || signInForm(effect.target) !== form) return false;
  const { target } = effect;
  if (isField(target)) return pressesEnter(effect);
  const clicks = effect.type === 'pointer' && effect.gesture === 'click' && effect.button === 'left';
  return target.name === target.submit && (clicks || pressesEnter(effect));
}

/** Whether the form still waits to be handed in after an action. Leaving its page ends that too. */
export function stillSigningIn(effect: Effect, field: Target): boolean {
  if (effect.type === 'none') return true;
  if (!('target' in effect) || effect.target.url !== field.url || signsIn(effect, field)) return false;
  return effect.type !== 'text' || !/[\r\n]/.test(effect.text);
}
