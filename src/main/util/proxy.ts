import { Failure } from '../../shared/problem.ts';

/** Where Node keeps what `fetch` connects through. */
const DISPATCHER = Symbol.for('undici.globalDispatcher.1');
/** As in the window, a gateway on this machine is never reached through a proxy. */
const THIS_MACHINE = ['localhost', '127.0.0.1', '[::1]'];

function variable(env: NodeJS.ProcessEnv, name: string): string {
  return (env[name.toLowerCase()] || env[name] || '').trim();
}

/** People often leave the scheme out, and curl lets them. */
const addressOf = (value: string): URL | null => URL.parse(value.includes('://') ? value : `http://${value}`);

function proxyIn(env: NodeJS.ProcessEnv, name: string): string | undefined {
  const value = variable(env, name);
  if (!value) return undefined;
  const url = addressOf(value);
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url.href;
  // The value is not repeated, since it may hold a password.
  throw new Failure(
    `${name} is not the address of an HTTP proxy.`,
    'Set it to one such as http://proxy.example:3128, or unset it.',
  );
}

/** Whether the environment names an HTTP proxy together with a user name, which Chromium would not pass on. */
export function proxyHasLogin(env: NodeJS.ProcessEnv = process.env): boolean {
  return ['HTTPS_PROXY', 'HTTP_PROXY'].some((name) => {
    const url = addressOf(variable(env, name));
    return Boolean(url?.username && url.protocol.startsWith('http'));
  });
}

/** A `fetch` that honours HTTPS_PROXY, HTTP_PROXY and NO_PROXY. The process's other connections are left alone. */
export function proxiedFetch(env: NodeJS.ProcessEnv = process.env): typeof fetch {
  const exceptions = variable(env, 'NO_PROXY')
    .split(/[\s,]+/)
    .filter(Boolean);
  if (exceptions.includes('*')) return fetch;
  const proxies = { HTTPS_PROXY: proxyIn(env, 'HTTPS_PROXY'), HTTP_PROXY: proxyIn(env, 'HTTP_PROXY') };
  if (!proxies.HTTPS_PROXY && !proxies.HTTP_PROXY) return fetch;

  // Node offers its proxy agent only as a global setting, so that is made, read and undone.
  const undo = process.getBuiltinModule('node:http').setGlobalProxyFromEnv({
    ...proxies,
    NO_PROXY: [...exceptions, ...THIS_MACHINE].join(','),
  });
  const route: object = { dispatcher: Reflect.get(globalThis, DISPATCHER) };
  undo();
  return (input, init) => fetch(input, { ...init, ...route });
}
