import { blockedEntries } from '../approval/blocked-entries.ts';
import type { RuleBook } from '../approval/rule-book.ts';
import { blockedPaths, ruledPlaces } from '../approval/ruled-places.ts';
import type { FindBlocked, Reach } from '../desktop/desktop.ts';
import { INSIDE } from '../sandbox/sandbox.ts';

const NOWHERE = '/nowhere';

function reachOf(workFolder: string, home: string): Reach {
  return { sandboxed: true, remote: false, network: 'off', workFolder, home };
}

/** Lets a desktop hide what a session's rules block, in a folder that has yet to come into sight. */
export function blockedInViews(rules: RuleBook, session: string, dataFolder: string): FindBlocked {
  return async (folder, before, programs, signal) => {
    const own = (await rules.inForce()).filter((rule) => (rule.session ?? session) === session);
    const desktop = { reach: reachOf(folder.path, INSIDE.home), files: null };
    const places = await ruledPlaces(own, { desktop, dataFolder, session: folder.session ?? '' });
    const patterns = blockedPaths(own, places, INSIDE.home).map((pattern) => before + pattern);
    const view = before + folder.path;
    const reach = folder.path === INSIDE.home ? reachOf(NOWHERE, view) : reachOf(view, NOWHERE);
    const found = await blockedEntries(patterns, reach, programs, signal);
    return found.map((entry) => ({ ...entry, path: entry.path.slice(before.length) }));
  };
}
