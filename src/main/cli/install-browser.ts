import { browserOffer, installBrowser } from '../checks/install-browser.ts';
import { proxiedFetch } from '../util/proxy.ts';
import { print } from './output.ts';

export async function installBrowserCommand(): Promise<void> {
  const offer = browserOffer();
  if (offer) print(`Installing ${offer.name} from ${offer.from}. The system will ask for your password.`);
  print(await installBrowser({ fetch: proxiedFetch(), terminal: true }, new AbortController().signal));
}
