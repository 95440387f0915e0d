import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import {
  allows,
  isThisMachine,
  parseAuthority,
  parseDomains,
  rulesOf,
} from '../../../src/main/sandbox/domains.ts';
import { Gate } from '../../../src/main/sandbox/gate.ts';
import { planProxy, startProxy } from '../../../src/main/sandbox/proxy.ts';
import { startSite } from '../../support/site.ts';
import { tempFolder } from '../../support/temp.ts';
import { OFFLINE, only, setUp, sh, startOwner } from './support.ts';

async function site() {
  const started = await startSite({ '/': (_request, response, body) => response.end(`site${body}`) });
  onTestFinished(started.stop);
  return started;
}

describe('listed domains', () => {
  it('reads entries as people write them', () => {
    expect(
      parseDomains([
        ' Example.COM. ',
        '*.a.test',
        'https://b.test/x?y',
        'bücher.test',
        'localhost:80',
        '[::1]:8080',
      ]),
    ).toEqual([
      { host: 'example.com' },
      { host: 'a.test' },
      { host: 'b.test' },
      { host: 'xn--bcher-kva.test' },
      { host: 'localhost', port: 80 },
      { host: '::1', port: 8080 },
    ]);
    for (const entry of ['*', 'a b', 'me@a.test', 'a.test:0', 'a.test:99999', 'a.*.test']) {
      expect(() => parseDomains([entry]), entry).toThrow(/not a domain/);
    }
    for (const entry of ['localhost', '127.1', '[::1]'])
      expect(() => parseDomains([entry])).toThrow(/Add the port/);
  });

  it('allows subdomains, and no lookalike', () => {
    const label = fc.stringMatching(/^[a-w][a-w0-9]{0,8}$/);
    const property = fc.property(label, label, (name, other) => {
      const rules = parseDomains([`${name}.test`]);
      expect(allows(rules, `${other}.${name}.test`, 443)).toBe(true);
      expect(allows(rules, `${other}${name}.test`, 443)).toBe(false);
      expect(allows(rules, `${name}.test.${other}`, 443)).toBe(false);
    });
    fc.assert(property, { seed: 1 });
    fc.assert(
      fc.property(fc.string(), (any) => /^[\w.:-]*$/.test(parseAuthority(any)?.host ?? '')),
      { seed: 1 },
    );
  });

  it('knows this machine by any spelling', () => {
    for (const address of [
      '127.0.0.1',
      '127.9.9.9',
      '0.0.0.0',
      '::',
      '::1',
      '::ffff:127.0.0.1',
      '169.254.1.1',
    ]) {
      expect(isThisMachine(address), address).toBe(true);
    }
    expect(isThisMachine('203.0.113.9')).toBe(false);
  });

  it('moves the proxy off a listed port, and sends low ports through it', () => {
    expect(planProxy(parseDomains(['localhost:3128']))).toMatchObject({
      proxy: { port: 3129 },
      loopbackByProxy: false,
    });
    expect(planProxy(parseDomains(['localhost:80']))).toMatchObject({ relays: [], loopbackByProxy: true });
  });

  it('refuses a listed name that leads to loopback', async () => {
    const { port, visits } = await site();
    const folder = tempFolder();
    const life = new AbortController();
    onTestFinished(() => life.abort());
    const resolve = async () => [{ address: '127.0.0.1', family: 4 }];
    const gate = new Gate();
    const allow = await startProxy({
      gate,
      folder,
      gone: life.signal,
      resolve,
    });
    await allow(parseDomains(['a.test', `b.test:${port}`]));
    for (const host of ['a.test', 'www.a.test', 'b.test']) {
      const socket = connect(join(folder, 'proxy'));
      socket.write(`${JSON.stringify({ key: gate.key, owner: null })}\n`);
      await once(socket, 'data');
      const reply = await new Promise<any>((done) =>
        request({ createConnection: () => socket, path: `http://${host}:${port}/` }, done).end(),
      );
      expect([reply.statusCode, await text(reply)]).toEqual([
        403,
        expect.stringContaining('this computer itself'),
      ]);
    }
    expect(visits).toEqual([]);
  });

  it('lets exactly the listed host port through', async () => {
    const [listed, other] = [await site(), await site()];
    const host = await setUp().acquire(only(`localhost:${listed.port}`));
    const curl = async (words: string) => (await sh(host, `curl -sS ${words} 2>&1`)).out;
    const url = `http://localhost:${listed.port}/`;
    expect(await curl(url)).toBe('site');
    expect(await curl(`--noproxy '' -d posted ${url}`)).toBe('siteposted');
    expect(await curl(`--noproxy '' --proxytunnel ${url}`)).toBe('site');
    expect(await curl(other.url())).toMatch(/connect/);
    expect(await curl(`--noproxy '' ${other.url()}`)).toContain('Blocked by Deskhand');
    expect(await curl(`--noproxy '' --proxytunnel ${other.url()}`)).toContain('403');
    expect(await curl('http://unlisted.test/')).toContain('Blocked by Deskhand');
    expect(other.visits).toEqual([]);
  });
});

it('has no way out with the network off', async () => {
  const { url, visits } = await site();
  const host = await setUp().acquire();
  expect((await sh(host, `curl -sS ${url()}`)).status).toBe(7);
  expect((await sh(host, 'tail -n +2 /proc/net/route')).out).toBe('');
  expect(visits).toEqual([]);
});

describe('the network on', () => {
  it('takes any site but this computer, and only the listed ports of that', () => {
    const rules = rulesOf({ mode: 'on', local: ['localhost:8080'] })!;
    const hosts = ['site.test', '203.0.113.7', 'localhost', '127.0.0.2', '::1'];
    expect(hosts.map((host) => allows(rules, host, 443))).toEqual([true, true, false, false, false]);
    expect(allows(rules, 'localhost', 8080)).toBe(true);
    expect(() => rulesOf({ mode: 'on', local: ['a.test:80'] })).toThrow(/not a port of this computer/);
  });

  it('reaches a site by name and a listed port at once, by the proxy alone, with everyday tools', async () => {
    // In a network namespace of the test's own, the “internet” is 192.0.2.1. A route leads there, so it is not this computer.
    const world = `set -e; PATH=$PATH:/usr/sbin:/sbin; ip link set lo up; ip route add local 192.0.2.1 dev lo
      echo '192.0.2.1 site.test' >"$0/hosts"; mount --bind "$0/hosts" /etc/hosts; exec "$@"`;
    const script = `for url in site.test:8080 localhost:8080 '--noproxy * 192.0.2.1:8080'; do
      (set -f; curl -s $url || echo -n none; echo); done; tail -n +2 /proc/net/route
      url=http://site.test:8080/; { git ls-remote $url; npm ping --registry $url --no-update-notifier
      pip download --disable-pip-version-check --trusted-host site.test -i $url x; } >/dev/null 2>&1
      ssh -v -p 8080 site.test 2>&1 | grep -om1 'HTTP/1.1 400'; curl -s --proxytunnel \${url}agents`;
    const spec = { ...OFFLINE, network: { mode: 'on', local: ['localhost:8080'] } };
    const job = {
      dataFolder: tempFolder(),
      workFolder: tempFolder(),
      spec,
      script,
      servers: true,
      next: 'end',
    };
    const { report } = startOwner(job, ['unshare', '-Urnm', 'sh', '-c', world, tempFolder()]);
    expect(await report).toMatchObject({ out: 'site\nsite\nnone\nHTTP/1.1 400\ncurl,git,npm,pip' });
  });
});
