import type { Bus } from '../accessibility/bus.ts';

/** A system of input methods that can be told over D-Bus to leave keys alone. */
export interface Framework {
  /** What its XIM server is called. */
  server: string;
  /** Its bus for a display. `own` is the display of Deskhand's session, and `serving` one that lists its server. */
  address(place: { display: string; own: boolean; serving: boolean }): Promise<string | undefined>;
  /** Rejects unless it is running on that bus. */
  greet(bus: Bus): Promise<unknown>;
  /** Before it changes anything, it saves what `turnOn` needs. It rejects if keys may still be composed. */
  turnOff(bus: Bus, save: (state: unknown) => Promise<void>): Promise<void>;
  turnOn(bus: Bus, saved: unknown): Promise<void>;
}
