import { holdsTasks } from '../../shared/losses.ts';
import { lossText } from '../../shared/wording/losses.ts';
import { readLosses } from '../store/lost-limits.ts';
import { withStore } from './command.ts';
import { print } from './output.ts';

export function acknowledge(): Promise<void> {
  return withStore(async (store) => {
    await store.check('documents');
    const losses = await readLosses(store);
    if (losses.length === 0) return print('There is no loss to acknowledge.');
    print(lossText(losses));
    await store.acknowledgeLosses(losses.map(({ id }) => id));
    const held = losses.some(holdsTasks);
    print(
      held ? 'Acknowledged. Tasks run again, with the rules and settings that are left.' : 'Acknowledged.',
    );
  });
}
