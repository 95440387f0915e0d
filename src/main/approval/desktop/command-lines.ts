import type { Target } from '../../../shared/actions/effects.ts';
import { judgeAddress } from './addresses.ts';
import { pastes, readChords } from './chords.ts';
import { type InputHistory, pendingLine } from './input-history.ts';
import { harmless, type InputVerdict, placeOf, quote, risky, together } from './judgement.ts';
import { feed, type Line, type Typing } from './lines.ts';
import { mentions } from './vocabulary.ts';

const PROMPT = /^.*?[$#%❯](?: +|$)/;
const YES_OR_NO = /[[(]\s*[yjos]\w*\s*\/\s*n\w*[^\])]*[\])]|\?\s*\w{0,3}\s*$/i;

export const PASTE_RUNS = risky(
  'unknown',
  'It pastes into a terminal, and the clipboard may hold a command that runs at once.',
);

export const runs = (...commands: string[]): InputVerdict => ({
  ...harmless(commands.length > 0 ? 'Runs a harmless command' : 'Runs nothing yet'),
  commands,
});

/** What stands on the line now, by the program's own account. A line that was cut short tells nothing. */
function shownLine(target: Target): string | undefined {
  const { line } = target;
  if (line === undefined || line.endsWith('…')) return undefined;
  if (placeOf(target) !== 'terminal') return line;
  return PROMPT.test(line) ? line.replace(PROMPT, '') : undefined;
}

function judgeTerminalPrompt(target: Target, entering: boolean): InputVerdict | undefined {
  const { line = '' } = target;
  if (placeOf(target) !== 'terminal' || PROMPT.test(line)) return undefined;
  if (/[:：]\s*$/.test(line) && mentions('secretFields', line)) {
    return risky('credential', `The terminal is asking for a credential: ${quote(line)}.`);
  }
  return entering && YES_OR_NO.test(line)
    ? risky('unknown', `It answers the question ${quote(line)}.`)
    : undefined;
}

/** Keys and text for a terminal, a launcher or an address bar, where nothing happens until Enter. */
export function judgeLineInput(effect: Typing, history: InputHistory): InputVerdict {
  const { target } = effect;
  const place = placeOf(target);
  const chords = effect.type === 'keys' ? readChords(effect.chord) : [];
  if (place === 'terminal' && chords.some((chord) => chord.name !== 'ctrl+v' && pastes(chord)))
    return PASTE_RUNS;
  if (chords.length === 1 && chords[0]?.name === 'ctrl+c') return harmless('Only interrupts or copies');

  const pending = pendingLine(history, target);
  const shown = shownLine(target);
  // Typing replaces what an address bar has selected, which at first is everything.
  const replaces = place === 'address-bar' && effect.type === 'text' && pending.known;
  // The screen lags behind the keys, so a line that is only the start of what was typed is no news.
  const lags = pending.known && pending.text.startsWith(shown?.trimEnd() ?? '');
  // Shells that suggest a completion show more than they would run, so both readings are judged.
  const typed: Line[] =
    pending.known && (pending.text !== '' || shown === undefined || lags || replaces) ? [pending] : [];
  const read: Line[] =
    shown !== undefined && !lags && !replaces
      ? [{ text: shown, known: pending.known || effect.type === 'keys' }]
      : [];
  const starts = typed.length + read.length > 0 ? [...typed, ...read] : [pending];
  const entered = starts.flatMap((start, index) =>
    feed(start, effect).entered.slice(0, index === 0 ? undefined : 1),
  );

  const lines = entered.filter((line) => line.known && line.text.trim() !== '').map((line) => line.text);
  const lost = entered.some((line) => !line.known)
    ? risky(
        'unknown',
        'Deskhand cannot tell what is on the line, since it was recalled, completed, pasted or edited.',
      )
    : undefined;
  if (place === 'address-bar')
    return together(
      harmless('Only opens a page or searches'),
      ...lines.map((line) => judgeAddress(line)),
      lost,
    );
  return together(runs(...lines), judgeTerminalPrompt(target, entered.length > 0), lost);
}
