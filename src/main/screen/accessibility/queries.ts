import type { Target } from '../../../shared/actions/effects.ts';
import type { Point, Rect } from '../../../shared/geometry.ts';
import type { Redactor } from '../../secrets/redactor.ts';
import type { WindowVerb } from '../x11/arranging.ts';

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

/** Finds the secrets that Deskhand has typed on the screen, by asking the programs that got them. */
export interface SecretPlaces {
  /** Whether the target's program says where its text is. */
  canFollow(target: Target, signal: AbortSignal): Promise<boolean>;
  /** Call it before typing. It holds until the program ends. Gives false if the program does not answer. */
  follow(target: Target, shown: boolean, signal: AbortSignal): Promise<boolean>;
  /** Quick, and false only when there is nothing to find. */
  mayShow(secrets: Redactor, signal: AbortSignal): Promise<boolean>;
  /** In pixels of the whole display. A program that does not answer counts with all that shows of it. */
  find(secrets: Redactor, signal: AbortSignal): Promise<Rect[]>;
}

export interface OpenWindow {
  id: number;
  program: string;
  title: string;
  bounds: Rect;
  focused: boolean;
  /** Minimised, or on another workspace. */
  hidden: boolean;
  maximized: boolean;
  /** The window that a dialog belongs to. */
  parent?: number;
}

/** No more than this is read of one control's text. */
export const LONGEST_TEXT = 100_000;

/** A control, or some words, that a window shows. */
export interface Shown {
  /** AT-SPI's, or "text area". Plain words are "static". */
  role: string;
  /** In a sheet, the cell's address. */
  name: string;
  /** Never that of a password field. */
  value?: string;
  /** The part that can be seen, in pixels of the whole display. */
  bounds: Rect;
  states: { disabled?: boolean; checked?: boolean; selected?: boolean; focused?: boolean };
  /** The same for all the cells of one table. */
  table?: string;
  inToolbar?: boolean;
  inPage?: boolean;
}

export type Contents =
  | { state: 'undescribed' | 'busy' }
  | {
      state: 'read';
      shown: Shown[];
      /** What its open menus show. */
      popup: Shown[];
      /** Some of it lies under another window or off the screen, and is left out. */
      covered: boolean;
      /** There was more than could be read. */
      cut: boolean;
      /** Some of its controls are scrolled out of sight. */
      scrolled: boolean;
      /** It is a browser's, or an Electron program's, and its page is empty or not described. */
      lacksPage: boolean;
    };

/** The programs' windows. Deskhand's own are never among them. */
export interface Windows {
  /** The front one first. */
  list(): Promise<OpenWindow[]>;
  /** Gives only what can be seen within the area. */
  read(id: number, area: Rect, signal: AbortSignal): Promise<Contents>;
  ask(id: number, verb: WindowVerb): Promise<void>;
}

/** Reads what input would reach. It never throws: what cannot be read comes back as unreadable. */
export interface Targets {
  /** The point is in pixels of the whole display. */
  at(point: Point, signal: AbortSignal): Promise<Target>;
  focused(signal: AbortSignal): Promise<Target>;
  find(query: ControlQuery, signal: AbortSignal): Promise<Sighting>;
  secrets: SecretPlaces;
  windows: Windows;
  close(): Promise<void>;
}
