import type { DesktopSpec, Network } from '../../shared/tasks/desktops.ts';
import type { Files } from '../files/files.ts';
import type { Layer, Stage } from '../files/staging/stage.ts';
import type { Programs } from '../programs/programs.ts';
import type { Gate } from '../sandbox/gate.ts';
import type { Entry, Mounts } from '../sandbox/mounts.ts';
import type { Targets } from '../screen/accessibility/queries.ts';
import type { Screen } from '../screen/screen.ts';
import type { DisplayAddress } from '../screen/x11/address.ts';

/** A work folder that Deskhand made, for a session or for the person's own use of a desktop. */
export interface EarlierFolder {
  path: string;
  session?: string;
}

/** Gives what rules block in a folder that is not in its place yet. Until it is, its path has `before` in front. */
export type FindBlocked = (
  folder: EarlierFolder,
  before: string,
  programs: Programs,
  signal: AbortSignal,
) => Promise<Entry[]>;

/** What a desktop's programs can reach. */
export interface Reach {
  /** True when they see none of the person's files but the work folder. */
  sandboxed: boolean;
  /** True when a command can be kept from the screen, the browsers' profiles and credential files. */
  confines?: boolean;
  /** True when what they do in the work folder, and to a named desktop's documents, is held apart until it is applied. */
  staged?: boolean;
  network: Network['mode'];
  /** True when they run on another machine or in a container, through a command prefix. */
  remote: boolean;
  home: string;
  workFolder: string;
  /** The folders of a named desktop's earlier tasks that its programs see now. Each is staged, or read-only. */
  earlierFolders?: readonly EarlierFolder[];
}

export interface DesktopStage extends Pick<Stage, 'settle' | 'visit'> {
  /** Lets the programs see what has been put in the folders from outside. */
  refresh(): Promise<void>;
  /** The work folder and then the earlier tasks' staged ones, each with the folder that holds what has been opened for writing in it. */
  workLayers(): Layer[];
}

/** The part of a desktop that differs between an existing display and a private desktop. */
export interface DesktopHost {
  address: DisplayAddress;
  reach: Reach;
  /** The process from which all of a private desktop's programs descend. */
  pid?: number;
  /** Null when the shell, editor and browser are turned off for this display. */
  programs: Programs | null;
  /** What a sandbox hides and lets out, and the folder of the programs that were added to it. */
  sandbox?: { mounts: Mounts; gate: Gate; shelf: string };
  /** Set when `reach.staged` is. */
  stage?: DesktopStage;
  /** The D-Bus address of the accessibility bus, where the display's own property would not reach it. */
  accessibilityBus?: string;
  /** What the model is told about this desktop: a paragraph or two of the system prompt. */
  briefing: string;
  /** Aborts, with a Failure as its reason, when the desktop dies. */
  gone: AbortSignal;
  /** Brings an earlier task's folder into a named desktop's sight. Gives whether that could be done. */
  showEarlier?(folder: EarlierFolder): Promise<boolean>;
  /** On a named desktop, ends what the task's commands left running. Programs with a window stay. */
  endCommands?(): Promise<void>;
  /** The task no longer needs it. A private desktop may stay open for a follow-up. */
  release(): Promise<void>;
}

/** Where a task runs. Tools use nothing else, so they work the same inside a sandbox. */
export interface Desktop extends DesktopHost {
  spec: DesktopSpec;
  screen: Screen;
  targets: Targets;
  /** The files as `programs` see them; null when that is. */
  files: Files | null;
}
