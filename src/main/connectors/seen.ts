import { z } from 'zod';
import { ConnectorTool } from '../../shared/connectors.ts';
import type { Store } from '../store/store.ts';

/** What was seen at a connector's last start. A fault leaves the tools as they were. */
const Seen = z.object({
  state: z.enum(['ready', 'sign-in', 'failed']),
  checkedAt: z.number(),
  problem: z.object({ cause: z.string(), fix: z.string() }).optional(),
  about: z.string().optional(),
  instructions: z.string().optional(),
  tools: z.array(ConnectorTool),
});
export type Seen = z.infer<typeof Seen>;

/** One collection for each, since a list of tools can be large. */
export const seenCollection = (name: string): string => `connector-tools/${name}`;

/** It is only a copy of what the server would say, so one that cannot be read is no loss. */
export async function lastSeen(store: Store, name: string): Promise<Seen | undefined> {
  const [entry] = await store.listDocuments(seenCollection(name));
  return Seen.safeParse(entry?.[1]).data;
}
