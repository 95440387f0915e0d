import { BlockList, isIP } from 'node:net';
import { networkInterfaces } from 'node:os';
import { Failure } from '../../shared/problem.ts';
import type { Network } from '../../shared/tasks/desktops.ts';

/** A name alone stands for its subdomains too, on any port. With a port it is exactly that host and port. */
export interface DomainRule {
  host: string;
  port?: number;
}

/** Every host but this computer. No entry that a person writes parses to it. */
export const ANY_SITE: DomainRule = { host: '*' };

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

/** Besides loopback: the addresses that mean “this host”, and link-local ones, where cloud metadata lives. */
const NEARBY = new BlockList();
NEARBY.addSubnet('0.0.0.0', 8);
NEARBY.addSubnet('169.254.0.0', 16);
NEARBY.addAddress('::', 'ipv6');
NEARBY.addSubnet('fe80::', 10, 'ipv6');

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

export function isLoopback(host: string): boolean {
  return host === 'localhost' || (isIP(host) > 0 && LOOPBACK.check(host, familyOf(host)));
}

export function isThisMachine(address: string): boolean {
  const own = new BlockList();
  for (const entry of Object.values(networkInterfaces()).flat()) {
    if (entry) own.addAddress(entry.address, familyOf(entry.address));
  }
  return [LOOPBACK, NEARBY, own].some((list) => list.check(address, familyOf(address)));
}

/** Reads `host` or `host:port` into one spelling: lower case, Punycode, and addresses in their usual form. */
export function parseAuthority(authority: string): DomainRule | undefined {
  const url = /[\s@/\\?#]/.test(authority) ? null : URL.parse(`http://${authority}`);
  const host = url?.hostname.replace(/^\[|\]$|\.$/g, '');
  if (!host || !(isIP(host) || /^[\w-]+(\.[\w-]+)*$/.test(host))) return undefined;
  const port = /:(\d+)$/.exec(authority)?.[1];
  if (port === undefined) return { host };
  return Number(port) > 0 ? { host, port: Number(port) } : undefined;
}

/** Takes entries as people write them, such as `*.example.com` or a pasted address. */
export function parseDomains(entries: readonly string[]): DomainRule[] {
  return entries.map((entry) => {
    const rule = parseAuthority(entry.trim().replace(/^(https?:\/\/)?(\*?\.)?|\/.*$/gi, ''));
    if (!rule) {
      throw new Failure(
        `“${entry}” is not a domain.`,
        'List names such as example.com, or a host and port such as localhost:8080.',
      );
    }
    if (isLoopback(rule.host) && rule.port === undefined) {
      throw new Failure(
        `“${entry}” would open every service on this computer to the task.`,
        'Add the port, as in localhost:8080.',
      );
    }
    return rule;
  });
}

/** Where a network choice lets programs connect. Undefined when it is off. */
export function rulesOf(network: Network): DomainRule[] | undefined {
  if (network.mode !== 'on') return network.mode === 'off' ? undefined : parseDomains(network.domains);
  const local = parseDomains(network.local ?? []);
  const other = local.find(({ host }) => !isLoopback(host));
  if (!other) return [ANY_SITE, ...local];
  throw new Failure(
    `“${other.host}” is not a port of this computer.`,
    'With the network on, list only ports such as localhost:8080.',
  );
}

export function allows(rules: readonly DomainRule[], host: string, port: number): boolean {
  if (rules.includes(ANY_SITE) && host !== 'localhost' && !(isIP(host) && isThisMachine(host))) return true;
  return rules.some((rule) =>
    rule.port === undefined
      ? host === rule.host || (!isIP(rule.host) && host.endsWith(`.${rule.host}`))
      : host === rule.host && port === rule.port,
  );
}
