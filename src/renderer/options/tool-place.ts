import type { ToolPlace } from '../../shared/desktops.ts';
import type { Settings } from '../../shared/settings.ts';

/** A display with a host name is on another machine, where this one's shell would be the wrong one. */
export function toolPlaceOf(places: Settings['toolPlaces'], display: string): ToolPlace {
  return places[display] ?? { type: display === '' || display.startsWith(':') ? 'here' : 'off' };
}
