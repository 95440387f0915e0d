/** A click and the reading of its result, beside two other tools. They come from npm, and run with no route out. */
import { join } from 'node:path';
import { execa } from 'execa';
import { tempFolder } from '../test/support/temp.ts';
import type { Click, Race } from './browsing/race.ts';
import { median, ms, type Row } from './support.ts';

const PEERS = { mcp: '@playwright/mcp@0.0.86', agent: 'agent-browser@0.41.2' };
const ROOT = join(import.meta.dirname, '..');

export async function run(): Promise<Row[]> {
  const peers = tempFolder();
  await execa('npm', ['install', '--prefix', peers, '--ignore-scripts', ...Object.values(PEERS)]);
  const walls =
    '--unshare-net --unshare-pid --die-with-parent --dev-bind / / --proc /proc --tmpfs /tmp'.split(' ');
  const kept = [ROOT, peers].flatMap((folder) => ['--bind', folder, folder]);
  const script = [join(ROOT, 'scripts/node'), join(ROOT, 'bench/browsing/race.ts'), peers];
  const { stdout } = await execa('bwrap', [...walls, ...kept, ...script], {
    stderr: 'inherit',
    timeout: 300_000,
  });
  const { ours, mcp, agent, stall }: Race = JSON.parse(stdout);

  const time = (clicks: Click[]) => median(clicks.filter(({ late }) => !late).map((click) => click.time));
  const text = (clicks: Click[]) => median(clicks.map(({ characters }) => characters));
  const seen = (clicks: Click[]) => `${clicks.filter((click) => click.seen).length} of ${clicks.length}`;
  const beside = (figure: (clicks: Click[]) => string | number) =>
    `${figure(agent)} with ${PEERS.agent}; ${figure(mcp)} with ${PEERS.mcp}`;
  return [
    {
      measure: 'Browser click and its result, on a 60-row table',
      ours: `${ms(time(ours))}, ${(time(ours) / time(agent)).toFixed(2)}x agent-browser’s`,
      against: beside((clicks) => ms(time(clicks))),
      target: '≤ 1.5x',
      met: time(ours) <= 1.5 * time(agent),
    },
    {
      measure: 'Characters for the model, for that click',
      ours: `${text(ours)}`,
      against: beside(text),
      target: '≤ a tenth of agent-browser’s',
      met: text(ours) <= text(agent) / 10,
    },
    {
      measure: 'Results seen, of which a third come 150 ms late',
      ours: seen(ours),
      against: beside(seen),
      target: 'All',
      met: ours.every((click) => click.seen),
    },
    {
      measure: 'Longest stall of the process during its first browser call',
      ours: ms(stall),
      against: '',
      target: '≤ 100 ms',
      met: stall <= 100,
    },
  ];
}
