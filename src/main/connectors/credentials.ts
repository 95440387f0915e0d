import { basename } from 'node:path';
import type { Connector, Server } from '../../shared/connectors.ts';
import { Failure } from '../../shared/problem.ts';
import {
  type KeyPlace,
  ownerFor,
  placeholderFor,
  type SecretInfo,
  SecretValue,
  secretNamesIn,
} from '../../shared/secrets.ts';
import { isOnSite, isProgram } from '../approval/sites.ts';
import { mapStrings } from '../secrets/redactor.ts';
import type { SecretSet } from '../secrets/secret-set.ts';
import type { Vault } from '../secrets/vault.ts';

const TELLING =
  /(key|token|secret|passw(or)?d|(^|[_-])(pass|pwd|pat|auth)|authorization|cookie|credentials?)$/i;
/** Hiding these wherever they show would garble ordinary text. */
const ORDINARY = /^(true|false|none|[/~].*)$|\{\{secret:/is;

export const loginEntry = (connector: string): string => `connector-${connector}`;

export const lastingPlace = async (vault: Vault): Promise<KeyPlace> =>
  (await vault.keyringAvailable()) ? 'keyring' : 'file';

export class NeedsSignIn extends Failure {
  constructor(name: string) {
    super(
      `The connector “${name}” needs you to sign in.`,
      `Do so in Settings, or run “deskhand connector login ${name}”.`,
      {
        remedy: 'settings',
      },
    );
  }
}

/** Whether what is sent there is hidden from the network. */
export function isSafeAddress(address: string): boolean {
  const { protocol, hostname = '' } = URL.parse(address) ?? {};
  return (
    protocol === 'https:' || (protocol === 'http:' && ['localhost', '127.0.0.1', '[::1]'].includes(hostname))
  );
}

/** Puts a secret's placeholder where the person wrote a token or a password, and gives the values by name. */
export function withoutCredentials(connector: Connector): {
  connector: Connector;
  values: Map<string, string>;
} {
  const values = new Map<string, string>();
  function hide(label: string, value: string): string {
    const namesMethod = /auth$/i.test(label) && /^[a-z-]{1,15}2?$/i.test(value);
    if (namesMethod || ORDINARY.test(value) || !SecretValue.safeParse(value).success) return value;
    const stem = `${connector.name}.${label.replace(/^-+|[^\w.-]/g, '')}`.slice(0, 47);
    let name = stem;
    for (let count = 2; (values.get(name) ?? value) !== value; count++) name = `${stem}-${count}`;
    values.set(name, value);
    return placeholderFor(name);
  }
  const inAddress = (text: string): string =>
    text
      .replace(/(?<=:\/\/[^/\s:@]*:)[^/\s]+(?=@)/g, (password) => hide('password', password))
      .replace(/(?<=[?&]([\w.-]+)=)[^&#\s]+/g, (value, name) =>
        TELLING.test(name) ? hide(name, value) : value,
      );
  function named(name: string, value: string): string {
    const [, scheme = '', rest = ''] = /^((?:Bearer|Basic|Token) +)?(.*)$/is.exec(value) ?? [];
    if (TELLING.test(name) || scheme) return scheme + hide(name, rest);
    return inAddress(value).replace(/(?<=\bBearer +)[\w.~+/=-]+/g, (token) => hide(name, token));
  }
  const pairs = (all: Record<string, string>) =>
    Object.fromEntries(Object.entries(all).map(([name, value]) => [name, named(name, value)]));
  function argument(word: string, index: number, all: string[]): string {
    const [, name, sign, value = ''] = /^([\w.-]+)(=|: ?(?!\/\/))(.+)$/s.exec(word) ?? [];
    if (name && TELLING.test(name)) return name + sign + named(name, value);
    const flag = /^--[\w-]+$/.exec(all[index - 1] ?? '')?.[0];
    return named(flag && !word.startsWith('-') ? flag : 'argument', word);
  }

  const { server: given } = connector;
  const server: Server =
    given.type === 'stdio'
      ? { ...given, args: given.args.map(argument), env: pairs(given.env) }
      : { ...given, url: inAddress(given.url), headers: pairs(given.headers) };
  if (server.type === 'http' && server.oauth?.clientSecret)
    server.oauth = { ...server.oauth, clientSecret: hide('client-secret', server.oauth.clientSecret) };
  return { connector: { ...connector, server }, values };
}

export const secretsOf = ({ server }: Connector): string[] => secretNamesIn(JSON.stringify(server));

function mayUse({ site, program }: SecretInfo, { name, server }: Connector): boolean {
  if (program === ownerFor(name)) return true;
  if (server.type === 'http') return !program && (!site || isOnSite(server.url, site));
  return !site && (!program || isProgram(basename(server.command), program));
}

/** The server with its secrets filled in. One that is tied to another site or program is refused. */
export function revealed(connector: Connector, secrets: SecretSet): Server {
  for (const name of secretsOf(connector)) {
    const info = secrets.infos.find((each) => each.name === name);
    const what = `The connector “${connector.name}” needs the secret “${name}”`;
    if (!info)
      throw new Failure(
        `${what}, which is not stored.`,
        `Add it in Settings, or set DESKHAND_SECRET_${name}.`,
      );
    if (mayUse(info, connector)) continue;
    const place = [info.site, info.program].filter(Boolean).join(' in ');
    throw new Failure(`${what}, which is only for ${place}.`, 'Use another secret.');
  }
  return mapStrings(connector.server, secrets.reveal);
}
