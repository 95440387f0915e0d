import { extname } from 'node:path';

/**
 * Finds `NAME.entry.ts` beside the calling module, both in the source tree and in the build, where
 * every entry and chunk is in one folder. Names are therefore unique across the project.
 */
export function entryUrl(callerUrl: string, name: string): URL {
  return new URL(`./${name}.entry${extname(new URL(callerUrl).pathname)}`, callerUrl);
}
