import { homedir } from 'node:os';
import type { Effect } from '../../shared/actions/effects.ts';
import type { Finding } from '../../shared/actions/verdicts.ts';
import { judgePlace, type Surroundings } from './paths.ts';
import { standing } from './ruled-paths.ts';

export type ConnectorCall = Extract<Effect, { type: 'connector' }>;

/** A connector works on this computer, as the person, whatever the task's desktop is. */
export function outsideDesktop(
  { paths }: ConnectorCall,
  inside: Surroundings,
  blocked: readonly string[],
): Surroundings {
  const { workFolder, earlierFolders } = inside.reach;
  const holdsBlocked = (path: string): boolean => blocked.some((pattern) => standing(path, pattern));
  return {
    ...inside,
    reach: { sandboxed: false, network: 'on', remote: false, home: homedir(), workFolder, earlierFolders },
    ownWorkFolder: false,
    mayReachBlocked: paths.some(
      ({ path, realPath, isFolder }) => isFolder && [path, realPath].some(holdsBlocked),
    ),
  };
}

/** What allowing the tool does not cover: keys and logins, and the files that decide what runs later. */
export function delicatePlaces({ paths, readOnly }: ConnectorCall, surroundings: Surroundings): Finding[] {
  return paths.flatMap((named): Finding[] => {
    const place = { ...named, exists: undefined };
    const { path, realPath } = named;
    if (judgePlace(named.isFolder ? 'search' : 'read', place, surroundings))
      return [
        {
          risk: 'credential',
          reason: `It names “${path}”, where keys or logins may be kept.`,
          path: realPath,
        },
      ];
    return !readOnly && judgePlace('change', place, surroundings)?.risk === 'installs'
      ? [{ risk: 'installs', reason: `It names “${path}”, which decides what runs later.`, path: realPath }]
      : [];
  });
}

export function toolFinding({ readOnly }: ConnectorCall): Finding {
  const claim = readOnly
    ? 'Its server says that it only reads, which Deskhand cannot check.'
    : 'It may send, change or delete something.';
  return { risk: 'unknown', reason: `This tool works outside any sandbox. ${claim}` };
}
