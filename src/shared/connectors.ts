import { z } from 'zod';
import type { Problem } from './problem.ts';

export const ConnectorName = z
  .string()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]{0,39}$/u,
    'use up to 40 letters, digits, dots, hyphens and underscores',
  );

const Text = z
  .string()
  .max(20_000)
  .refine((text) => !text.includes('\0'), 'it holds a null character');

/** How to reach an MCP server. Any text may hold the placeholder of a stored secret. */
export const Server = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('stdio'),
    command: Text.min(1, 'it is empty'),
    args: z.array(Text).max(200),
    env: z.record(z.string().regex(/^[^=\s\0]+$/), Text),
    /** The home folder by default. */
    cwd: Text.optional(),
  }),
  z.object({
    type: z.literal('http'),
    url: Text,
    headers: z.record(z.string(), Text),
    /** For a service at which the person has registered a client themselves. */
    oauth: z
      .object({
        clientId: Text.optional(),
        clientSecret: Text.optional(),
        callbackPort: z.int().min(1).max(65_535).optional(),
      })
      .optional(),
  }),
]);
export type Server = z.infer<typeof Server>;
export type ServerOf<Type extends Server['type']> = Extract<Server, { type: Type }>;

export const hasToken = (server: Server): boolean =>
  server.type === 'http' && Object.keys(server.headers).some((name) => /^authorization$/i.test(name));

export const Connector = z.object({
  name: ConnectorName,
  server: Server,
  /** How long it may stay silent; 60 by default. */
  timeoutSeconds: z.number().positive().max(3600).optional(),
});
export type Connector = z.infer<typeof Connector>;

/** A tool as its server describes it. */
export const ConnectorTool = z.object({
  name: z.string(),
  description: z.string(),
  schema: z.record(z.string(), z.unknown()),
  /** The server's own claim. */
  readOnly: z.boolean(),
  /** Changes with any of these, and with the server's command or address. */
  version: z.string(),
});
export type ConnectorTool = z.infer<typeof ConnectorTool>;

/** `default` asks unless the task never does. `ask` always asks. */
export const ToolPolicy = z.enum(['default', 'allow', 'ask', 'block']);
export type ToolPolicy = z.infer<typeof ToolPolicy>;

export interface ShownTool extends Pick<ConnectorTool, 'name' | 'description' | 'readOnly' | 'version'> {
  policy: ToolPolicy;
  /** It was allowed, and has changed since. */
  changed?: boolean;
}

/** A connector, and what was seen when it was last started. */
export interface ShownConnector extends Connector {
  state: 'unchecked' | 'ready' | 'sign-in' | 'failed';
  signedIn: boolean;
  checkedAt?: number;
  /** The server's own name and version, and the protocol's revision. */
  about?: string;
  problem?: Problem;
  tools: ShownTool[];
}

/** A connector as a person gives it: by a command's words or an address, or by text that holds either, or JSON. */
export const GivenConnector = z.object({
  name: z.string().max(200).optional(),
  words: z.array(z.string()).optional(),
  text: z.string().max(1_000_000).optional(),
  /** Each `NAME=value` or `Name: value`: variables for a command, or headers for an address. */
  pairs: z.array(z.string()).optional(),
  cwd: z.string().optional(),
  timeoutSeconds: z.number().optional(),
});
export type GivenConnector = z.infer<typeof GivenConnector>;

/** What the person sees before a connector's first start. It holds no secret's value. */
export interface ConnectorReview extends Connector {
  notes: string[];
}
