import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { proxiedFetch, proxyHasLogin } from '../../../src/main/util/proxy.ts';
import { startForwardProxy } from '../../support/forward-proxy.ts';

async function serve(host: string) {
  const server = http.createServer((_request, response) => response.end('hello'));
  await once(server.listen(0, host), 'listening');
  afterAll(() => server.close().closeAllConnections());
  return `${host}:${(server.address() as AddressInfo).port}`;
}

// 127.0.0.2 stands for another machine.
const [far, near] = [await serve('127.0.0.2'), await serve('127.0.0.1')];
const proxy = await startForwardProxy(`http://${far}`);
const get = async (env: NodeJS.ProcessEnv, url: string) => (await proxiedFetch(env)(url)).text();
afterAll(proxy.stop);
beforeEach(() => void proxy.asked.splice(0));

test('goes through the proxy with its login, and changes nothing else in the process', async () => {
  const agent = http.globalAgent;
  const env = { http_proxy: proxy.url.replace('http://', 'ann:p%40ss@') };
  expect(await get(env, `http://${far}`)).toBe('hello');
  await fetch(`http://${far}`);
  expect(proxy.asked).toEqual([
    { host: expect.stringContaining('127.0.0.2'), login: `Basic ${btoa('ann:p@ss')}` },
  ]);
  expect(http.globalAgent).toBe(agent);
  expect([proxyHasLogin(env), proxyHasLogin({ HTTPS_PROXY: proxy.url }), proxyHasLogin({})]).toEqual([
    true,
    false,
    false,
  ]);
});

test('asks HTTPS_PROXY for a tunnel', async () => {
  // The server at the far end speaks no TLS.
  await expect(get({ HTTPS_PROXY: proxy.url }, `https://${far}`)).rejects.toThrow();
  expect(proxy.asked).toHaveLength(1);
});

test('goes direct to this machine and to what NO_PROXY lists', async () => {
  const env = { HTTP_PROXY: proxy.url };
  expect(await get(env, `http://${near}`)).toBe('hello');
  for (const NO_PROXY of ['*', 'example.com, 127.0.0.2'])
    expect(await get({ ...env, NO_PROXY }, `http://${far}`)).toBe('hello');
  expect(proxy.asked).toEqual([]);
});

test('refuses a proxy that it cannot use, without repeating its password', () => {
  expect(() => proxiedFetch({ HTTPS_PROXY: 'socks5://ann:hunter2@127.0.0.1:1' })).toThrow(
    /^HTTPS_PROXY is not the address of an HTTP proxy\.(?!.*hunter2)/,
  );
});
