import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import {
  ANY_SITE,
  allows,
  isThisMachine,
  parseAuthority,
  parseDomains,
} from '../../../src/main/sandbox/domains.ts';
import { planProxy, startProxy } from '../../../src/main/sandbox/proxy.ts';
import { startSite } from '../../support/site.ts';
import { tempFolder } from '../../support/temp.ts';
import { hasTun, OFFLINE, only, setUp, sh, startOwner } from './support.ts';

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
    await startProxy({
      rules: parseDomains(['a.test', `b.test:${port}`]),
      folder,
      gone: life.signal,
      resolve,
    });
    for (const host of ['a.test', 'www.a.test', 'b.test']) {
      const reply = await new Promise<any>((done) =>
        request({ socketPath: join(folder, 'proxy'), path: `http://${host}:${port}/` }, done).end(),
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

describe('the network on, in a network namespace of the test’s own', () => {
  // The “internet” is 192.0.2.1, and resolv.conf is a link into /run, as systemd-resolved leaves it.
  const world = `set -e; PATH=$PATH:/usr/sbin:/sbin; ip link set lo up; ip address add 192.0.2.1/32 dev lo
    cp -R /etc/. "$0" 2>/dev/null || true; chmod 755 "$0"; mount -t tmpfs none /run; mkdir -p /run/systemd/resolve
    echo 'nameserver 127.0.0.53' > /run/systemd/resolve/stub-resolv.conf
    ln -sf ../run/systemd/resolve/stub-resolv.conf "$0/resolv.conf"; mount --rbind "$0" /etc; exec "$@"`;
  const everyHost =
    'for host in site.test 10.0.2.2 10.0.2.3 127.0.0.1; do curl -s -m 3 http://$host:8080/ || echo -n none; echo; done';
  const run = (prelude = '', script = everyHost) => {
    const job = {
      dataFolder: tempFolder(),
      workFolder: tempFolder(),
      spec: { ...OFFLINE, network: { mode: 'on' } },
    };
    return startOwner({ ...job, script, servers: true, next: 'end' }, [
      'unshare',
      '-Urnm',
      'sh',
      '-c',
      prelude + world,
      tempFolder(),
    ]).report;
  };

  it.runIf(hasTun())('resolves names and reaches sites, but not the host’s loopback', async () => {
    expect(await run()).toMatchObject({ out: 'site\nnone\nnone\nnone' });
  });

  it('with no /dev/net/tun, goes through the proxy, which takes any site but this computer', async () => {
    const { out } = await run(
      'mount -t tmpfs none /dev/net; ',
      "curl -s --noproxy '' http://127.0.0.1:8080/",
    );
    expect(out).toContain('Blocked by Deskhand');
    const hosts = ['site.test', '203.0.113.7', 'localhost', '127.0.0.2', '::1'];
    expect(hosts.map((host) => allows([ANY_SITE], host, 443))).toEqual([true, true, false, false, false]);
  });
});
