import { crashRepeatedly } from '../test/support/crashing.ts';
import type { Row } from './support.ts';

const KILLS = 200;

/** It throws on the first event lost, action repeated or session that cannot be resumed. */
export async function run(): Promise<Row[]> {
  const { sessions, events, actions, unknown } = await crashRepeatedly(KILLS, 2);
  return [
    {
      measure: `${KILLS} kills at random moments`,
      ours: `All ${events} events kept, none of ${actions} actions repeated, all ${sessions} sessions finished; ${unknown} steps were cut off`,
      against: '',
      target: 'None lost or repeated',
      met: true,
    },
  ];
}
