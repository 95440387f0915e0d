import type { Target } from '../../../shared/actions/effects.ts';
import type { Point, Rect } from '../../../shared/geometry.ts';
import type { Redactor } from '../../secrets/redactor.ts';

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

/** Reads what input would reach. It never throws: what cannot be read comes back as unreadable. */
export interface Targets {
  /** The point is in pixels of the whole display. */
  at(point: Point, signal: AbortSignal): Promise<Target>;
  focused(signal: AbortSignal): Promise<Target>;
  find(query: ControlQuery, signal: AbortSignal): Promise<Sighting>;
  secrets: SecretPlaces;
  close(): Promise<void>;
}
