import type { Effect } from '../../../shared/actions/effects.ts';
import { type Chord, characterOf, readChords } from './chords.ts';
import { placeOf } from './judgement.ts';

/** What has been typed on a command line. It is not `known` once something other than typing has changed it. */
export interface Line {
  readonly text: string;
  readonly known: boolean;
}

export const EMPTY_LINE: Line = { text: '', known: true };
export const UNKNOWN_LINE: Line = { text: '', known: false };

export type Typing = Extract<Effect, { type: 'keys' | 'text' }>;

/** Beyond this, further repeats of a key teach nothing new. */
const MOST_REPEATS = 1000;
const ENTERS = /^((.+\+)?Return|ctrl\+[mjo])$/;
/** These scroll, copy, zoom, clear the screen or switch windows. */
const LEAVES_ALONE =
  /^(.*\+|shift\+(Prior|Next|Page_Up|Page_Down)|ctrl\+(l|shift\+c|plus|minus|equal|0)|alt\+Tab)$|^$/;

function pressKey(line: Line, chord: Chord, terminal: boolean): Line {
  const character = characterOf(chord);
  if (character !== undefined) return { ...line, text: line.text + character };
  if (chord.name === 'BackSpace') return { ...line, text: line.text.replace(/.$/su, '') };
  if (terminal ? chord.name === 'ctrl+c' : chord.name === 'Escape') return EMPTY_LINE;
  // It cuts only what is before the cursor, which is everything while the line is known.
  if (terminal && chord.name === 'ctrl+u' && line.known) return EMPTY_LINE;
  if (terminal && chord.name === 'ctrl+d' && line.known) return line;
  return LEAVES_ALONE.test(chord.name) ? line : UNKNOWN_LINE;
}

/** Plays keys or text onto a line. Gives the lines that were entered, and what is left. */
export function feed(start: Line, effect: Typing): { entered: Line[]; line: Line } {
  const entered: Line[] = [];
  let line = start;
  const enter = (): void => {
    entered.push(line);
    line = EMPTY_LINE;
  };
  if (effect.type === 'text') {
    for (const [index, piece] of effect.text.split(/\r\n|[\r\n]/).entries()) {
      if (index > 0) enter();
      // A Tab completes, and other control characters edit.
      line = { text: line.text + piece, known: line.known && !/\p{Cc}/u.test(piece) };
    }
    return { entered, line };
  }
  const terminal = placeOf(effect.target) === 'terminal';
  const chords = readChords(effect.chord);
  for (let count = 0; count < Math.min(Math.max(effect.repeat, 1), MOST_REPEATS); count++) {
    for (const chord of chords) {
      if (ENTERS.test(chord.name) && (terminal || chord.key === 'Return')) enter();
      else line = pressKey(line, chord, terminal);
    }
  }
  return { entered, line: effect.repeat > MOST_REPEATS ? UNKNOWN_LINE : line };
}
