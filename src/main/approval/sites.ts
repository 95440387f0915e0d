import { isLoopback } from '../sandbox/domains.ts';

export const withScheme = (address: string): string =>
  address.includes('://') ? address : `http://${address}`;

/** The host of a web address, with its port when that is not the usual one. */
export function siteOf(url: string | undefined): string | undefined {
  const parsed = URL.parse(url ?? '');
  return parsed && /^https?:$/.test(parsed.protocol) ? parsed.host : undefined;
}

/** Whether an address is on a site or one of its subdomains. A site with no port stands for any port. */
export function isOnSite(url: string | undefined, site: string, nameOf = (host: string) => host): boolean {
  const parsed = siteOf(url) && URL.parse(url ?? '');
  const wanted = URL.parse(withScheme(site));
  if (!parsed || !wanted) return false;
  if (wanted.port && wanted.port !== (parsed.port || (parsed.protocol === 'https:' && '443'))) return false;
  const [host, domain] = [parsed, wanted].map(({ hostname }) => nameOf(hostname.replace(/\.$/, '')));
  return host === domain || Boolean(host?.endsWith(`.${domain}`));
}

/** For a rule that asks or blocks, to which this computer is one site by any of its names. */
export const isOnRuledSite = (url: string | undefined, site: string): boolean =>
  isOnSite(url, site, (host) => (isLoopback(host.replace(/[[\]]/g, '')) ? 'localhost' : host));

export const isProgram = (program: string, name: string) => program.toLowerCase() === name.toLowerCase();
