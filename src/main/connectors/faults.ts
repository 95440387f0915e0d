import {
  InsufficientScopeError,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { type Connector, hasToken } from '../../shared/connectors.ts';
import { Failure, messageOf, type Problem } from '../../shared/problem.ts';
import { formatDuration, shorten } from '../../shared/text.ts';
import { NeedsSignIn } from './credentials.ts';
import type { Line } from './line.ts';

export const timeoutOf = ({ timeoutSeconds = 60 }: Connector): number => timeoutSeconds * 1000;

const rootOf = (error: unknown): unknown =>
  error instanceof Error && error.cause ? rootOf(error.cause) : error;

function problemIn(error: unknown, connector: Connector, said: (error: unknown) => string): Problem {
  if (error instanceof SdkHttpError) {
    const { status } = error;
    if (status === 401 || status === 403)
      return {
        cause: `refused its credentials (HTTP ${status}).`,
        fix: 'Check the token, and what it may do.',
      };
    const fix = status < 500 ? 'Check its address. It must speak streamable HTTP.' : 'Try again later.';
    return { cause: `answered with HTTP ${status}.`, fix };
  }
  if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout)
    return {
      cause: `did not answer within ${formatDuration(Math.max(1000, timeoutOf(connector)))}.`,
      fix: '',
    };
  if (error instanceof ProtocolError) return { cause: `answered with an error: ${said(error)}`, fix: '' };
  const root = rootOf(error);
  if (root instanceof Error && !(root instanceof SdkError) && 'code' in root)
    return {
      cause: `could not be reached (${root.code}).`,
      fix: 'Check its address, and that it is running.',
    };
  return { cause: `could not be used: ${said(root)}`, fix: '' };
}

/** What went wrong with a connector, in words that hold no secret. */
export function faultOf(
  error: unknown,
  connector: Connector,
  redact: (text: string) => string,
  line?: Line,
): Failure {
  const { name, server } = connector;
  if (error instanceof Failure) return error;
  const refused =
    error instanceof UnauthorizedError ||
    error instanceof InsufficientScopeError ||
    (error instanceof SdkHttpError && error.status === 401);
  if (refused && !hasToken(server)) return new NeedsSignIn(name);
  const said = (from: unknown): string => shorten(redact(messageOf(from)), 1000).replace(/[^.!?]$/, '$&.');
  const { cause, fix }: Problem = line?.broken.aborted
    ? line.broken.reason
    : problemIn(error, connector, said);
  const log = error instanceof ProtocolError ? '' : line?.log();
  return new Failure(`The connector “${name}” ${cause}${log ? ` Its last words:\n${log}` : ''}`, fix);
}
