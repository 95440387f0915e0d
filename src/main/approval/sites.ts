/** The host of a web address, with its port when that is not the usual one. */
export function siteOf(url: string | undefined): string | undefined {
  const parsed = URL.parse(url ?? '');
  return parsed && /^https?:$/.test(parsed.protocol) ? parsed.host : undefined;
}

/** Whether an address is on a site or one of its subdomains. A site with no port stands for any port. */
export function isOnSite(url: string | undefined, site: string): boolean {
  const parsed = siteOf(url) && URL.parse(url ?? '');
  const wanted = URL.parse(site.includes('://') ? site : `http://${site}`);
  if (!parsed || !wanted || (wanted.port && wanted.port !== parsed.port)) return false;
  const [host, domain] = [parsed, wanted].map(({ hostname }) => hostname.replace(/\.$/, ''));
  return host === domain || Boolean(host?.endsWith(`.${domain}`));
}

export function isProgram(program: string, name: string): boolean {
  return program.toLowerCase() === name.toLowerCase();
}
