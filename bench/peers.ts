/** A click in Chromium and its screenshot, by Deskhand and by each peer in turn on the same page. */
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { say } from '../test/support/api/index.ts';
import { tempFolder } from '../test/support/temp.ts';
import { demandClean, openClicking, showsClick } from './clicking.ts';
import { installPeers, PEERS, type PeerName, startPeer } from './peers/start.ts';
import { type Span, splitOf } from './split.ts';
import { median, ms, type Row, sample } from './support.ts';

const ROUNDS = sample(30, 15);
/** These come first and are not counted, so that nobody's time has its start in it. */
const WARM_UP = 3;
const LATE_MS = 120;
const THINKING_MS = 600;
const SCREEN = { width: 1280, height: 800 };
const isLate = (round: number) => round % 3 === 2;

export async function run(): Promise<Row[]> {
  const folder = await installPeers();
  const names = Object.keys(PEERS) as PeerName[];
  const { display, api, button, click, start, stop } = await openClicking('1280x800', {
    delays: [0, 0, LATE_MS].flatMap((delay) => Array(names.length + 1).fill(delay)),
  });
  const peers = names.map((name) => ({ name, ...startPeer(name, folder, display) }));
  const stages = join(tempFolder(), 'stages');
  const seen: { name: string; round: number; time: number; shown: boolean }[] = [];
  const spans: Span[] = [];
  try {
    let clicks = 0;
    let round = -1;
    api.always(async ({ picture, arrivedAt }) => {
      if (round >= 0) {
        const from = api.requests.findLast(({ kind, finishedAt }) => kind === 'turn' && finishedAt)!
          .finishedAt!;
        // A step that ends in a summary brings no picture of its own here.
        if (api.requests.at(-2)!.kind !== 'turn') throw new Error('A summary came between two turns');
        seen.push({ name: 'ours', round, time: arrivedAt - from, shown: showsClick(picture!.data, clicks) });
        if (round >= WARM_UP && !isLate(round)) spans.push([from, arrivedAt]);
        // It would otherwise follow the screen, on cores that the peers need.
        command.child.kill('SIGSTOP');
        try {
          for (const { name, step } of peers) {
            await sleep(THINKING_MS);
            const { time, data } = await step(button(clicks++, SCREEN));
            seen.push({ name, round, time, shown: showsClick(data, clicks) });
          }
        } finally {
          command.child.kill('SIGCONT');
        }
      }
      if (++round === WARM_UP + ROUNDS) return say('Done');
      await sleep(THINKING_MS);
      return click(clicks++, picture!);
    });
    const command = start({ DESKHAND_STAGES: stages });
    demandClean(await command.finished);
  } finally {
    await Promise.all(peers.map((peer) => peer.stop()));
    await stop();
  }

  const figures = (name: string) => {
    const own = seen.filter((each) => each.name === name && each.round >= WARM_UP);
    const time = median(own.filter(({ round }) => !isLate(round)).map(({ time }) => time));
    return { time, shown: own.filter(({ shown }) => shown).length };
  };
  const ours = figures('ours');
  const compared = names.flatMap((name): Row[] => {
    const theirs = figures(name);
    const label = `${name} ${PEERS[name].version}`;
    return [
      {
        measure: 'Click and screenshot, when the page reacts at once',
        ours: `${ms(ours.time)}, ${(ours.time / theirs.time).toFixed(2)}x`,
        against: `${ms(theirs.time)} for ${label}`,
        target: '≤ 0.67x',
        met: ours.time / theirs.time <= 2 / 3,
      },
      {
        measure: `Pictures that show the result, when a third come ${LATE_MS} ms late`,
        ours: `${ours.shown} of ${ROUNDS}`,
        against: `${theirs.shown} of ${ROUNDS} for ${label}`,
        target: '100%',
        met: ours.shown === ROUNDS,
      },
    ];
  });
  return [...compared, ...splitOf(stages, spans)];
}
