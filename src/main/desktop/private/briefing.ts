import { isIP } from 'node:net';
import type { Problem } from '../../../shared/problem.ts';
import type { Network } from '../../../shared/tasks/desktops.ts';
import type { App } from '../../sandbox/apps.ts';
import { parseDomains } from '../../sandbox/domains.ts';
import type { Reach } from '../desktop.ts';

interface Facts {
  reach: Reach;
  network: Network;
  named: boolean;
  apps: App[];
  problems: Problem[];
}

/** What the model is told about a private desktop. */
export function briefing({ reach, network, named, apps, problems }: Facts): string {
  const desktop = [
    'You are on a private Linux desktop, apart from the person’s own screen.',
    apps.length > 0
      ? `The bar at the bottom has a button that starts each of these with one click: ${apps.map(({ label }) => label).join(', ')}. Open windows are listed to the right of them.`
      : 'No browser, terminal, editor or office program is installed for it.',
    ...problems.map(({ cause }) => cause),
    `The work folder is ${reach.workFolder}. Downloads land there, and whatever you make for the person belongs there.`,
    reach.staged
      ? 'There is no trash. Results name the files that a program has saved or removed, so you need not look. You see your changes to files at once, but the person is asked at the end of your turn before any file of theirs is overwritten or deleted, so your answer must not say that this has happened. To rename a folder that was already there, use `mv` or `git mv`: other ways fail with “Invalid cross-device link”.'
      : 'There is no trash: deleting a file is permanent.',
  ];
  const limits = [
    `The home folder is ${reach.home}; ${named ? 'it is kept between tasks, with the browsers’ logins' : 'it is deleted when the desktop closes'}.`,
    ...(named && ['firefox', 'chromium'].every((browser) => apps.some(({ id }) => id === browser))
      ? ['The two browsers share no logins: if a site wants one, the person may have used the other.']
      : []),
    reach.sandboxed
      ? 'Programs run in a sandbox: the system is read-only, and none of the person’s other files can be seen. apt and sudo do not work.'
      : 'There is no sandbox: programs can reach the person’s other files, so keep to the work folder and the home folder, and do not use apt or sudo.',
    named
      ? 'Open windows stay for later tasks, but commands left in the background end with your turn.'
      : 'Programs and background commands end when the desktop closes, some time after the task.',
    'Python venvs, `pip install --user` and `npm install -g` install into the home folder.',
    networkBriefing(network, reach.sandboxed),
  ];
  return `${desktop.join(' ')}\n\n${limits.join(' ')}`;
}

function networkBriefing(network: Network, sandboxed: boolean): string {
  switch (network.mode) {
    case 'on': {
      if (!sandboxed) return 'The network is on.';
      const but = network.local?.length ? `, except ${network.local.join(', ')}` : '';
      return `The network is on, through a proxy that is already set, also for ssh; there is no DNS, ping or other route. localhost is this desktop’s own: servers on the person’s localhost cannot be reached${but}.`;
    }
    case 'off':
      return 'The network is off, so nothing can be fetched.';
    case 'domains': {
      const hasBareName = parseDomains(network.domains).some(({ host, port }) => !port && !isIP(host));
      const subdomains = hasBareName ? ' (a name with no port includes its subdomains)' : '';
      return `The network is limited, through a proxy that is already set, to: ${network.domains.join(', ')}${subdomains}. All else is refused; if the task needs more, say so.`;
    }
  }
}
