import type { Duplex, Readable, Writable } from 'node:stream';
import type { DesktopSpec, Network } from '../../shared/desktops.ts';
import type { Target } from '../../shared/effects.ts';
import type { Point, Rect } from '../../shared/geometry.ts';
import { Failure } from '../../shared/problem.ts';
import type { Files } from './files/files.ts';
import type { Screen } from './screen/screen.ts';

/** How this process, and the xdotool and scrot that it starts, reach an X display. */
export interface DisplayAddress {
  display: string;
  xauthority?: string;
}

export interface SpawnOptions {
  /** The work folder by default. */
  cwd?: string;
  /** Added to the desktop's own environment, which has its DISPLAY. */
  env?: Record<string, string>;
  /** How many two-way pipes the program gets, as descriptors 3 and up. */
  pipes?: number;
}

export interface Program {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  pipes: Duplex[];
  /** The exit status as a shell gives it. It never rejects, and does not wait for the pipes to close. */
  exited: Promise<number>;
  /** Signals the program's whole process group. The default is SIGKILL. */
  kill(signal?: NodeJS.Signals): void;
}

/** Starts programs where the desktop is. Each leads a process group, which ends when Deskhand does. */
export interface Programs {
  /** Rejects with a Failure when the program or the folder does not exist. */
  spawn(argv: readonly string[], options?: SpawnOptions): Promise<Program>;
}

/** With no role, only the program's windows are wanted. */
export interface ControlQuery {
  program: string;
  role: string;
  named(name: string): boolean;
}

/** Where a program's windows and its matching controls are, covered or not, in pixels of the whole display. */
export interface Sighting {
  windows: Rect[];
  controls: { bounds: Rect; enabled: boolean }[];
}

/** Reads what input would reach. It never throws: what cannot be read comes back as unreadable. */
export interface Targets {
  /** The point is in pixels of the whole display. */
  at(point: Point, signal: AbortSignal): Promise<Target>;
  focused(signal: AbortSignal): Promise<Target>;
  find(query: ControlQuery, signal: AbortSignal): Promise<Sighting>;
  close(): Promise<void>;
}

/** What a desktop's programs can reach. */
export interface Reach {
  /** True when they see none of the person's files but the work folder. */
  sandboxed: boolean;
  network: Network['mode'];
  /** True when they run on another machine or in a container, through a command prefix. */
  remote: boolean;
  home: string;
  workFolder: string;
}

/** The part of a desktop that differs between an existing display and a private desktop. */
export interface DesktopHost {
  address: DisplayAddress;
  reach: Reach;
  /** Null when the shell, editor and browser are turned off for this display. */
  programs: Programs | null;
  /** The D-Bus address of the accessibility bus, where the display's own property would not reach it. */
  accessibilityBus?: string;
  /** What the model is told about this desktop: a paragraph or two of the system prompt. */
  briefing: string;
  /** Aborts, with a Failure as its reason, when the desktop dies. */
  gone: AbortSignal;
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

/** Another task or process has the desktop. Trying again later may work. */
export class DesktopBusy extends Failure {}
