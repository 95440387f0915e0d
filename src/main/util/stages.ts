import { appendFileSync } from 'node:fs';

/** The parts of a step, in order. */
export const STAGES = {
  reply: 'Reading the reply',
  target: 'Reading the target',
  judging: 'Judging',
  checks: 'Last checks of the screen',
  input: 'Sending the input',
  reaction: 'The program’s reaction',
  rest: 'The rest period',
  encoding: 'Encoding, beyond the rest',
  picture: 'Handing over pictures',
  disk: 'The disk',
  request: 'Building the request',
};
export type Stage = keyof typeof STAGES;

const file = process.env.DESKHAND_STAGES;

/** For the benchmarks: notes that a stage has ended, by a clock that all threads and processes share. */
export function ended(stage: Stage, msAgo = 0): void {
  if (file) appendFileSync(file, `${Number(process.hrtime.bigint()) / 1e6 - msAgo} ${stage}\n`);
}
