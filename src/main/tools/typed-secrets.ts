import type { Target } from '../../shared/actions/effects.ts';
import { Failure } from '../../shared/problem.ts';
import { SECRET_PLACEHOLDER } from '../../shared/secrets.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { Action } from './tool.ts';

const COVERED =
  'Where the secret shows, screenshots have a grey box in its place, or over the whole window while its program is busy.';

/** Has the screen's pictures cover a secret that an action types, or else tells the judge that they cannot. */
export function coveringSecrets(action: Action, { targets }: Desktop): Action {
  let typing: { target: Target; shown: boolean; covered: boolean } | undefined;
  return {
    ...action,
    async describe(signal) {
      const description = await action.describe(signal);
      const { effect } = description;
      const last = effect.type === 'text' ? [...effect.text.matchAll(SECRET_PLACEHOLDER)].at(-1) : undefined;
      if (effect.type !== 'text' || !last) return description;
      const { target, text } = effect;
      // After a Tab or Enter the focus may be in any field.
      const shown = target.role !== 'password text' || /[\t\r\n]/.test(text.slice(0, last.index));
      const covered = shown && (await targets.secrets.canFollow(target, signal));
      typing = { target, shown, covered };
      return shown && !covered ? { ...description, effect: { ...effect, uncovered: true } } : description;
    },
    async run(context) {
      if (!typing) return action.run(context);
      const { target, shown, covered } = typing;
      const followed = target.readable && (await targets.secrets.follow(target, shown, context.signal));
      if (covered && !followed) {
        throw new Failure(
          'The program is not answering, so the secret was not typed.',
          'Wait, and try again.',
        );
      }
      const result = await action.run(context);
      return covered ? { ...result, content: [...result.content, COVERED] } : result;
    },
  };
}
