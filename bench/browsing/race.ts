/** Usage: race.ts FOLDER_WITH_PEERS. The three tools take turns, so that each meets the same load. It prints a Race. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { which } from '../../src/main/util/which.ts';
import { existingDisplay } from '../../test/main/tools/browser/support.ts';
import { calls, say, startApi, tool } from '../../test/support/api/index.ts';
import { deskhandWith } from '../../test/support/deskhand.ts';
import { startDisplay } from '../../test/support/display.ts';
import { startSite } from '../../test/support/site.ts';
import { tempFolder } from '../../test/support/temp.ts';
import { demandClean } from '../clicking.ts';
import { agentBrowser, playwrightMcp } from './peers.ts';

export interface Click {
  late: boolean;
  time: number;
  characters: number;
  seen: boolean;
}
export type Race = Record<'ours' | 'mcp' | 'agent', Click[]> & { stall: number };

const CLICKS = 24;
const LATE_MS = 150;
/** A model would think for longer. */
const REST_MS = 400;
const isLate = (row: number) => row % 3 === 0;

const row = (_: unknown, n: number) =>
  `<tr><td>PO-${4100 + n}<td>Supplier ${n * 7}<td>£${n * 31}.50<td><button onclick="track(${n})">Track ${n}</button>`;
/** Half of the late results wait for the server, and half for a timer before they are fetched. */
const PAGE = `<title>Orders</title><h1>Orders</h1><p id="news" style="position: sticky; top: 0; width: max-content; margin-left: auto">Choose an order.</p>
<table><tr><th>Order<th>Supplier<th>Amount<th></th>${Array.from({ length: 60 }, row).join('')}</table>
<script>
  const show = (n) => (news.textContent = 'Parcel ' + n + ' has left the depot.');
  const get = (n, ms) => fetch('/status?ms=' + ms).then((answer) => answer.text()).then(() => show(n));
  const track = (n) => n % 3 ? show(n) : n % 2 ? get(n, ${LATE_MS}) : setTimeout(get, ${LATE_MS}, n, 0);
</script>`;

/** Of this process, while its first call loads the library, starts the browser and reads the page. */
async function longestStall() {
  const place = await existingDisplay(site);
  const tools = await place.task();
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  await sleep(20);
  await tools.call('browser_navigate', { url: site.url() });
  delays.disable();
  await tools.close().then(place.stop);
  return delays.max / 1e6;
}

const site = await startSite({
  '/': PAGE,
  '/status': ({ url }, response) => void setTimeout(() => response.end('left'), Number(url!.split('=')[1])),
});
const stall = await longestStall();
const api = await startApi({ retainBodies: false });
const [own, first, second] = [await startDisplay({ bus: true }), await startDisplay(), await startDisplay()];
const chromium = join(tempFolder(), 'chromium');
const flags = `--disable-gpu ${process.getuid?.() === 0 ? '--no-sandbox' : ''}`;
writeFileSync(chromium, `#!/bin/sh\nexec ${which('chromium', 'google-chrome')} ${flags} "$@"\n`, {
  mode: 0o755,
});
const peers = {
  agent: agentBrowser(process.argv[2]!, chromium, first.env),
  mcp: await playwrightMcp(process.argv[2]!, chromium, second.env),
};
const pages = { ours: '', agent: await peers.agent.open(site.url()), mcp: await peers.mcp.open(site.url()) };

const race: Race = { ours: [], mcp: [], agent: [], stall };
const note = (who: keyof typeof pages, n: number, time: number, text: string) =>
  race[who].push({ late: isLate(n), time, characters: text.length, seen: text.includes(`Parcel ${n} has`) });
let n = 0;
api.script(calls(tool('browser_navigate', { url: site.url() })));
api.always(async ({ results, arrivedAt }) => {
  // From the end of one reply to the next request, which takes in judging and recording.
  if (n > 0) note('ours', n, arrivedAt - api.requests.at(-2)!.finishedAt!, results[0]!.text);
  else pages.ours = results[0]!.text;
  if (results[0]!.isError) return say('Failed');
  if (++n > CLICKS) return say('Done');
  for (const who of ['agent', 'mcp'] as const) {
    await sleep(REST_MS);
    const start = performance.now();
    pages[who] = await peers[who].click(`Track ${n}`, pages[who]);
    note(who, n, performance.now() - start, pages[who]);
  }
  await sleep(REST_MS);
  return calls(
    tool('browser_click', { selector: new RegExp(`(e\\d+) button "Track ${n}"`).exec(pages.ours)![1] }),
  );
});
const deskhand = deskhandWith({ ...api.env, ...own.env });
demandClean(
  await deskhand.run([
    'run',
    `Track the orders at ${site.url()}`,
    '--display',
    own.display,
    '--tools',
    'here',
    '--json',
  ]),
);
console.log(JSON.stringify(race));
// The other programs end with this one's namespace.
process.exit(0);
