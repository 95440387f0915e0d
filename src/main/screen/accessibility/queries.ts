import type { Target } from '../../../shared/actions/effects.ts';
import type { Point, Rect } from '../../../shared/geometry.ts';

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
