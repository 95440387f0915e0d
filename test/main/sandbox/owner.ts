// A process that owns a private desktop, for tests that need a second one or one to kill.
import { createSocket } from 'node:dgram';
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
  // Only in a network namespace of the test's own: a site, and a resolver where systemd-resolved listens.
  await once(
    createServer((_request, response) => response.end('site'))
      .listen(8080)
      .unref(),
    'listening',
  );
  const dns = createSocket('udp4').unref();
  dns.on('message', (query, from) => {
    const question = query.subarray(12, query.indexOf(0, 12) + 5);
    const wantsA = question.readUInt16BE(question.length - 4) === 1;
    const header = Buffer.of(query[0]!, query[1]!, 0x81, 0x80, 0, 1, 0, wantsA ? 1 : 0, 0, 0, 0, 0);
    const answer = Buffer.from(wantsA ? 'c00c000100010000003c0004c0000201' : '', 'hex');
    dns.send(Buffer.concat([header, question, answer]), from.port, from.address);
  });
  await once(dns.bind(53, '127.0.0.53'), 'listening');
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
