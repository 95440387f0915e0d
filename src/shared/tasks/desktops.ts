import { z } from 'zod';
import type { Rect, Size } from '../geometry.ts';
import type { PictureRef } from '../pictures.ts';
import type { Problem } from '../problem.ts';

export const DisplayName = z
  .string()
  .regex(
    /^(?:[\w.-]*|\[[0-9a-f:]+\]):\d{1,5}(?:\.\d{1,2})?$/i,
    'expected a display such as :1 or localhost:10',
  );

export const DesktopName = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N} _-]{0,39}$/u, 'use up to 40 letters, digits, spaces, - or _')
  .refine((name) => name !== 'private', '“private” stands for a throwaway desktop');

export const DEFAULT_DESKTOP_NAME = 'Main';

/** The desktop that a name means. Case, and spaces, - and _ between words, make no difference. */
export function knownName(given: string, names: readonly string[]): string | undefined {
  const plain = (name: string): string =>
    name
      .normalize('NFKC')
      .toUpperCase()
      .toLowerCase()
      .replace(/[ _-]+/g, ' ')
      .trim();
  const known = [...names, DEFAULT_DESKTOP_NAME];
  return (
    known.find((name) => name === given.normalize()) ?? known.find((name) => plain(name) === plain(given))
  );
}

export const Network = z.discriminatedUnion('mode', [
  /** `local` holds ports of this computer, such as localhost:8080, that can be reached as well. */
  z.object({ mode: z.literal('on'), local: z.array(z.string().min(1).max(253)).max(200).optional() }),
  z.object({ mode: z.literal('off') }),
  z.object({ mode: z.literal('domains'), domains: z.array(z.string().min(1).max(253)).min(1).max(200) }),
]);
export type Network = z.infer<typeof Network>;

export const ExistingDisplaySpec = z.object({
  type: z.literal('display'),
  display: DisplayName,
  monitor: z.string().optional(),
  xauthority: z.string().optional(),
});
export type ExistingDisplaySpec = z.infer<typeof ExistingDisplaySpec>;

export const PrivateDesktopSpec = z.object({
  type: z.literal('private'),
  /** A named desktop keeps its home folder. One with no name is a throwaway. */
  name: DesktopName.optional(),
  network: Network.default({ mode: 'on' }),
  /** False only when the person chose to run without the sandbox. */
  sandbox: z.boolean().default(true),
  /** The session whose throwaway it uses, as the rows of a table use the first one's. */
  sharedWith: z.string().optional(),
});
export type PrivateDesktopSpec = z.infer<typeof PrivateDesktopSpec>;

/** Where a task is to run. */
export const DesktopSpec = z.discriminatedUnion('type', [ExistingDisplaySpec, PrivateDesktopSpec]);
export type DesktopSpec = z.infer<typeof DesktopSpec>;

/** Where the shell, editor and browser run for an existing display. */
export const ToolPlace = z.discriminatedUnion('type', [
  z.object({ type: z.literal('here') }),
  z.object({ type: z.literal('off') }),
  /** Through a command such as `docker exec -i NAME` or `ssh HOST`. */
  z.object({ type: z.literal('prefix'), prefix: z.string().trim().min(1).max(1000) }),
]);
export type ToolPlace = z.infer<typeof ToolPlace>;

export interface Monitor extends Rect {
  name: string;
  primary: boolean;
}

/** A reachable display, as the person sees it when choosing. */
export interface DisplayInfo {
  display: string;
  size: Size;
  monitors: Monitor[];
  /** The whole display, small. */
  preview: PictureRef;
  /** Whether Deskhand's own window is on it. */
  own: boolean;
  /** What cannot be seen or driven there, as under Wayland. */
  caveat?: Problem;
}

/** For a display with a host name the tools start off, since they would act on the wrong machine. */
export function toolPlaceOf(display: string, chosen: Record<string, ToolPlace>): ToolPlace {
  return chosen[display] ?? { type: /^(unix)?:/.test(display) ? 'here' : 'off' };
}
