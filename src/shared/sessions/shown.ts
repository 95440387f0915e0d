import type { SessionEvent, ShownEvent, WireEventBody } from './events.ts';

// Apart from the schemas, which the store's thread would otherwise have to load.
const WIRE: Record<WireEventBody['type'], true> = {
  conversation_started: true,
  message: true,
  thinking_unbound: true,
};

export const WIRE_EVENT_TYPES: readonly string[] = Object.keys(WIRE);

export function isShown(event: SessionEvent): event is ShownEvent {
  return !Object.hasOwn(WIRE, event.type);
}
