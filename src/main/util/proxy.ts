import { Failure } from '../../shared/problem.ts';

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
  const [httpsProxy = '', httpProxy = ''] = [proxyIn(env, 'HTTPS_PROXY'), proxyIn(env, 'HTTP_PROXY')];
  if (!httpsProxy && !httpProxy) return fetch;

  const noProxy = [...exceptions, ...THIS_MACHINE].join(',');
  let route: Promise<object> | undefined;
  return async (input, init) => {
    // Loading undici takes long, so it waits for the first request.
    route ??= import('undici').then(({ EnvHttpProxyAgent }) => ({
      dispatcher: new EnvHttpProxyAgent({ httpProxy, httpsProxy, noProxy }),
    }));
    return fetch(input, { ...init, ...(await route) });
  };
}
