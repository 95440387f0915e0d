import { z } from 'zod';
import { Point, type Rect, type Size } from '../geometry.ts';
import type { Problem } from '../problem.ts';
import type { StagedChanges } from '../sessions/staged.ts';
import { DesktopName, PrivateDesktopSpec } from '../tasks/desktops.ts';
import { takes } from './call.ts';
import { SessionInput } from './tasks.ts';

export const MAX_RELAYED_TEXT = 20_000;

export const Modifier = z.enum(['ctrl', 'alt', 'shift', 'super']);
export type Modifier = z.infer<typeof Modifier>;

const held = z.array(Modifier).max(4);
const notches = z.int().min(-50).max(50);

/** What the person does in a live view. Points count from the corner of the monitor that it shows. */
export const LiveInput = z.discriminatedUnion('type', [
  z.object({ type: z.literal('move'), at: Point }),
  /** Buttons have X's numbers: 1 is the left, 2 the middle and 3 the right. */
  z.object({ type: z.enum(['press', 'release']), at: Point, button: z.int().min(1).max(3), held }),
  z.object({ type: z.literal('wheel'), at: Point, right: notches, down: notches, held }),
  /** Pressed and let go at once. The key is a keysym's name. */
  z.object({ type: z.literal('key'), key: z.string().max(40), held }),
  z.object({ type: z.literal('text'), text: z.string().max(MAX_RELAYED_TEXT) }),
  z.object({ type: z.literal('let-go') }),
]);
export type LiveInput = z.infer<typeof LiveInput>;

/** A running session's screen, or an open private desktop by its key. */
export const LiveSource = z.union([SessionInput, z.object({ desktop: z.string() })]);
export type LiveSource = z.infer<typeof LiveSource>;

export interface LiveFrame {
  size: Size;
  /** Null while it is on another monitor. */
  pointer: Point | null;
  /** What has changed since the last frame, and where to load its picture. */
  patch?: { rect: Rect; url: string };
  /** Deskhand's own window is on this display, so the person's real mouse and keyboard are too. */
  own: boolean;
}

export interface DesktopEntry {
  key: string;
  /** A throwaway has none. */
  name?: string;
  /** The session that a throwaway belongs to. */
  session?: string;
  /** Set while it is open. */
  display?: string;
  /** The session whose task is using it now. */
  usedBy?: string;
  /** The titles of the windows that kept it open when it was last to close. */
  unsaved?: string[];
}

/** With a warning, nothing was done: ask again with `force` if the person still wants it. */
export type Attempt = { warning: string } | { done: string };

/** What came of a file or folder that was dropped on a session. Names are relative to the work folder. */
export interface GivenFile {
  name: string;
  /** False when the work folder had exactly that already. */
  copied: boolean;
  /** Where the copy that had the name before is now. */
  earlier?: string;
}

const view = z.object({ view: z.string() });
const workFile = SessionInput.extend({ path: z.string() });
const force = z.boolean().optional();

export const desktopCalls = {
  /** Gives the view's id. It lasts until it is closed or the page goes. */
  openView: takes(LiveSource).gives<string>(),
  /** Waits for a change, and for the window to be on show. Gives null once the view is closed. */
  nextFrame: takes(view).gives<LiveFrame | null>(),
  closeView: takes(view).gives(),
  /** Gives false, and sends nothing, while a task is driving that desktop. */
  relayInput: takes(view.extend({ input: LiveInput })).gives<boolean>(),
  takeOver: takes(SessionInput).gives(),
  isTakenOver: takes(SessionInput).gives<boolean>(),
  handBack: takes(SessionInput).gives(),

  listDesktops: takes(z.void()).gives<DesktopEntry[]>(),
  /** Why the sandbox cannot start, and which installed programs cannot run in it. */
  checkDesktops: takes(z.void()).gives<{ sandbox: Problem | null; apps: Problem[] }>(),
  /** Opens one with no task, and gives its key. */
  openDesktop: takes(PrivateDesktopSpec.required({ name: true })).gives<string>(),
  closeDesktop: takes(z.object({ key: z.string(), force })).gives<Attempt>(),
  removeDesktop: takes(z.object({ name: DesktopName })).gives(),

  /** Copies them into the work folder of a session that has begun. */
  addWorkFiles: takes(SessionInput.extend({ files: z.array(z.string()).max(1000) })).gives<GivenFile[]>(),
  /** Records the changes of a session that was cut off before it could. */
  listChanges: takes(SessionInput).gives(),
  /** What a session that has ended left staged. */
  stagedChanges: takes(SessionInput).gives<StagedChanges>(),
  /** Gives what came of it, in words. */
  settleChanges: takes(
    SessionInput.extend({ action: z.enum(['apply', 'discard']), ids: z.array(z.string()).max(1000) }),
  ).gives<string>(),
  openStagedFile: takes(SessionInput.extend({ id: z.string() })).gives(),
  /** Paths are relative to the session's work folder. */
  openWorkFile: takes(workFile).gives(),
  showWorkFile: takes(workFile).gives(),
  replaceOriginal: takes(workFile.extend({ force })).gives<Attempt>(),
  canRestore: takes(SessionInput).gives<boolean>(),
  restoreWorkFolder: takes(SessionInput).gives<string>(),
  undoEdit: takes(SessionInput.extend({ step: z.int(), force })).gives<Attempt>(),
};

export interface DesktopTopics {
  desktops: DesktopEntry[];
}
