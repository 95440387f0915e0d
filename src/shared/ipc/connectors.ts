import { z } from 'zod';
import type { ConnectorReview, ShownConnector } from '../connectors.ts';
import { takes } from './call.ts';

const Named = z.object({ name: z.string() });
/** `text` is a command, an address or JSON. Each of `pairs` is a variable or a header. */
const Given = z.object({ name: z.string(), text: z.string().max(1_000_000), pairs: z.array(z.string()) });

export const connectorCalls = {
  listConnectorNames: takes(z.void()).gives<string[]>(),
  listConnectors: takes(z.void()).gives<ShownConnector[]>(),
  reviewConnectors: takes(Given).gives<ConnectorReview[]>(),
  /** Gives their names. It starts none. */
  addConnectors: takes(Given).gives<string[]>(),
  checkConnector: takes(Named).gives(),
  removeConnector: takes(Named).gives(),
  setToolPolicy: takes(
    Named.extend({
      tools: z.array(Named.extend({ version: z.string() })),
      policy: z.enum(['default', 'allow', 'ask', 'block']),
    }),
  ).gives(),
  /** Opens the person's browser, and waits until they are back or it is cancelled. */
  signInToConnector: takes(Named).gives(),
  cancelSignIn: takes(Named).gives(),
  signOutOfConnector: takes(Named).gives(),
};
