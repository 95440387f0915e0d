// A process that owns a private desktop, for tests that need a second one or one to kill.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { createPrivateDesktops } from '../../../src/main/desktop/private/private-desktops.ts';
import { problemOf } from '../../../src/shared/problem.ts';

const {
  dataFolder,
  workFolder,
  spec,
  script = ':',
  next = 'hold',
  dieAfterMs,
  servers,
} = JSON.parse(process.argv[2]!);

if (servers) {
  // Only in a network namespace of the test's own.
  const agents = new Set();
  await once(
    createServer(({ url, headers }, response) => {
      agents.add(/^\w+/.exec(headers['user-agent'] ?? '')?.[0]);
      response.end(url === '/agents' ? [...agents].join() : 'site');
    })
      .listen(8080)
      .unref(),
    'listening',
  );
}

try {
  const desktops = createPrivateDesktops({ dataFolder });
  const opening = desktops.acquire(spec, { session: 'other', workFolder }, new AbortController().signal);
  if (dieAfterMs !== undefined) setTimeout(() => process.kill(process.pid, 'SIGKILL'), dieAfterMs);
  const host = await opening;
  const program = await host.programs!.spawn(['bash', '--norc', '-c', script]);
  const out = (await text(program.stdout)).trim();
  if (next !== 'hold') await host.release();
  if (next === 'idle') process.stdin.resume();
  console.log(JSON.stringify({ address: host.address, out }));
} catch (error) {
  console.log(JSON.stringify(problemOf(error)));
}
