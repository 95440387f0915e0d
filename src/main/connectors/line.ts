import type { Transport } from '@modelcontextprotocol/client';
import type { Problem } from '../../shared/problem.ts';

/** What a server may send between one request and the next, or in answer to one. */
export const MAX_BYTES = 16_000_000;

export const FLOOD: Problem = {
  cause: 'sent more than 16 MB at once, so it was disconnected.',
  fix: 'Ask it for less.',
};

/** A way to one running server. */
export interface Line {
  transport: Transport;
  /** Aborts when it can no longer be used. The reason is a Problem whose cause completes “The connector …”. */
  broken: AbortSignal;
  /** The end of what the server has written besides its messages. */
  log(): string;
  close(): Promise<void>;
}
