import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import type { Rect } from '../../shared/geometry.ts';
import { intersection } from '../util/rects.ts';

export const SMALLEST = { width: 900, height: 600 };
const USUAL = { width: 1360, height: 850 };
const ZOOM_STEPS = [0.7, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2];

export interface WindowState {
  bounds?: Rect;
  maximised: boolean;
  zoom: number;
  /** A copy of the setting, since the window opens before the store does. */
  theme: 'system' | 'light' | 'dark';
}

/** Checked by hand, since the window would otherwise wait for zod to load. */
export function readWindowState(file: string): WindowState {
  try {
    const { bounds, maximised, zoom, theme } = JSON.parse(readFileSync(file, 'utf8'));
    const whole = ['x', 'y', 'width', 'height'].every((side) => Number.isInteger(bounds?.[side]));
    return {
      ...(whole && { bounds }),
      maximised: maximised === true,
      zoom: ZOOM_STEPS.includes(zoom) ? zoom : 1,
      theme: theme === 'light' || theme === 'dark' ? theme : 'system',
    };
  } catch {
    return { maximised: false, zoom: 1, theme: 'system' };
  }
}

export function writeWindowState(file: string, state: WindowState): void {
  try {
    writeFileSync(`${file}.new`, JSON.stringify(state), { mode: 0o600 });
    renameSync(`${file}.new`, file);
  } catch {
    // The window then opens as it did the time before.
  }
}

function overlap(a: Rect, b: Rect): number {
  const { width = 0, height = 0 } = intersection(a, b) ?? {};
  return width * height;
}

const clamp = (value: number, least: number, most: number): number =>
  Math.round(Math.max(least, Math.min(value, most)));

/** Puts the window wholly on the screen that had most of it or, if that has gone, in the middle of the main one. */
export function placeWindow(saved: Rect | undefined, main: Rect, screens: Rect[]): Rect {
  const [home] = saved
    ? screens.filter((one) => overlap(saved, one) > 0).sort((a, b) => overlap(saved, b) - overlap(saved, a))
    : [];
  const area = home ?? main;
  // On a large screen that is not scaled, the usual size would be a postage stamp.
  const wanted = saved ?? {
    width: Math.max(USUAL.width, area.width * 0.65),
    height: Math.max(USUAL.height, area.height * 0.7),
  };
  const width = clamp(wanted.width, SMALLEST.width, area.width);
  const height = clamp(wanted.height, SMALLEST.height, area.height);
  const middle = { x: area.x + (area.width - width) / 2, y: area.y + (area.height - height) / 2 };
  const { x, y } = home && saved ? saved : middle;
  return {
    x: clamp(x, area.x, area.x + area.width - width),
    y: clamp(y, area.y, area.y + area.height - height),
    width,
    height,
  };
}

export function nearestZoom(zoom: number, steps = 0): number {
  const distances = ZOOM_STEPS.map((step) => Math.abs(step - zoom));
  const index = distances.indexOf(Math.min(...distances));
  return ZOOM_STEPS[clamp(index + steps, 0, ZOOM_STEPS.length - 1)] ?? 1;
}
