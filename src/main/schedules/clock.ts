import { readlinkSync } from 'node:fs';

export interface Clock {
  now(): number;
  zone(): string;
  /** Counts time awake, whatever the clock on the wall does. Gives a function that cancels it. */
  after(ms: number, wake: () => Promise<void>): () => void;
}

/** A process keeps the zone that it started in, so the system's own setting is read each time. */
export function systemZone(link = '/etc/localtime', chosen = process.env.TZ): string {
  try {
    const name = !chosen && /zoneinfo\/(?:posix\/|right\/)?(.+)$/.exec(readlinkSync(link))?.[1];
    if (name) return Temporal.Now.zonedDateTimeISO(name).timeZoneId;
  } catch {
    // It is a copy and not a link, or it names no known zone.
  }
  return Temporal.Now.timeZoneId();
}

export const SYSTEM_CLOCK: Clock = {
  now: () => Date.now(),
  zone: systemZone,
  after(ms, wake) {
    const timer = setTimeout(wake, ms).unref();
    return () => clearTimeout(timer);
  },
};
