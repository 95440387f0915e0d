import { AnthropicError, APIConnectionError, APIError } from '@anthropic-ai/sdk';
import { messageOf, type Problem, problemOf } from '../../shared/problem.ts';
import { PROVIDER_NAMES, type Provider } from '../../shared/tasks/providers.ts';
import { shorten } from '../../shared/text.ts';
import { RunawayReply } from './reply.ts';

/**
 * - `passing`: the same request may work later.
 * - `unreachable`: as `passing`, but no server answered at all.
 * - `runaway`: the reply would not end. That is slow or dear, so it gets one more try.
 * - `too-large`: the conversation has to shrink.
 * - `unbound`: a thinking block's signature no longer fits what precedes it.
 * - `history`: the API will not take something in this conversation, but may take a new one.
 * - `rejected`: the API will not take this request, for a reason not listed here.
 * - `lasting`: the person has to act.
 */
export type FaultKind =
  'passing' | 'unreachable' | 'runaway' | 'too-large' | 'unbound' | 'history' | 'rejected' | 'lasting';

export interface Fault {
  kind: FaultKind;
  problem: Problem;
  /** How long the API asked us to wait. */
  retryAfterMs?: number;
}

interface Asked {
  provider: Provider;
  baseUrl: string;
  model?: string;
  /** No task made the request. */
  testing?: boolean;
  /** The id of a request whose reply had begun. */
  requestId?: string;
}

/** An error event in the middle of a stream has a type and no status. */
const STATUS_OF_TYPE: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  request_too_large: 413,
  rate_limit_error: 429,
  overloaded_error: 529,
  validationException: 400,
  throttlingException: 429,
};

const SIGN_IN: Record<Provider, string> = {
  anthropic: 'Enter a valid key in Settings or set ANTHROPIC_API_KEY',
  bedrock: 'Enter a Bedrock API key in Settings, or sign in with “aws configure” or “aws sso login”',
  vertex: 'Sign in with “gcloud auth application-default login”',
  foundry: 'Enter the resource’s key in Settings or set ANTHROPIC_FOUNDRY_API_KEY',
  local: 'Enter the server’s key in Settings or set DESKHAND_LOCAL_KEY',
};

const andThen = (advice: string, { testing }: Asked): string =>
  `${advice}, then ${testing ? 'try again' : 'continue the task'}.`;
const tryLater = (asked: Asked): string => andThen('Wait a few minutes', asked);
const checkBilling = (asked: Asked): string =>
  andThen(
    `Add credit or raise the spending limit ${asked.provider === 'anthropic' ? 'in the Claude Console' : 'with your provider'}`,
    asked,
  );
/** The SDK adds this to the base URL, and other tools' base URLs include it. */
const ADDED_PATH = /\/v1(\/messages)?\/?$/;

export function wrongAddress({ provider, baseUrl }: Asked): Problem {
  const added = ADDED_PATH.exec(baseUrl)?.[0];
  const check =
    provider === 'local'
      ? 'Check the address, and that the server is recent enough to speak it.'
      : `Check the base URL, or leave it empty for ${PROVIDER_NAMES[provider]}’s own API.`;
  return {
    cause: `There is no ${provider === 'local' ? 'Messages' : 'Claude'} API at ${baseUrl}.`,
    fix: added ? `Leave “${added}” off the base URL.` : check,
  };
}

function fault(kind: FaultKind, cause: string, fix: string): Fault {
  return { kind, problem: { cause, fix } };
}

function keyFault(cause: string, fix: string): Fault {
  return { kind: 'lasting', problem: { cause, fix, remedy: 'settings' } };
}

export function classifyFault(error: unknown, asked: Asked): Fault {
  const found = classifyError(error, asked);
  const requestId = (error instanceof APIError && error.requestID) || asked.requestId;
  return { ...found, problem: { ...found.problem, ...(requestId && { requestId }) } };
}

function classifyError(error: unknown, asked: Asked): Fault {
  if (error instanceof RunawayReply)
    return fault('runaway', error.message, `Check the base URL. ${tryLater(asked)}`);
  if (/acquire Google OAuth|resolve AWS credentials/.test(String(error))) {
    return keyFault(
      `Deskhand could not sign in to ${PROVIDER_NAMES[asked.provider]} (${shorten(deepestCause(error), 200)}).`,
      andThen(SIGN_IN[asked.provider], asked),
    );
  }
  if (error instanceof APIConnectionError) {
    return fault(
      'unreachable',
      `The connection to ${new URL(asked.baseUrl).host} failed (${deepestCause(error)}).`,
      andThen('Check the network and the base URL', asked),
    );
  }
  if (error instanceof APIError) {
    const found = classifyResponse(error, asked);
    const retry = error.headers?.get('x-should-retry');
    if (retry === 'false' && found.kind === 'passing') return { ...found, kind: 'lasting' };
    return {
      ...found,
      kind: retry === 'true' ? 'passing' : found.kind,
      retryAfterMs: retryAfter(error.headers),
    };
  }
  if (error instanceof AnthropicError || error instanceof SyntaxError) {
    return fault(
      'passing',
      'The reply broke off before it was complete.',
      `Check the base URL. ${tryLater(asked)}`,
    );
  }
  return { kind: 'lasting', problem: problemOf(error) };
}

function classifyResponse(error: APIError, asked: Asked): Fault {
  const status = error.status ?? STATUS_OF_TYPE[error.type ?? ''] ?? 500;
  const said = shorten(error.apiMessage ?? error.message, 400);
  switch (status) {
    case 400:
      return classifyBadRequest(said, error.errorCode ?? '', asked);
    case 401:
      return keyFault(
        'The API did not accept the API key.',
        asked.testing && asked.provider === 'anthropic'
          ? 'Check that the whole key was copied, and that it is still active in the Claude Console.'
          : andThen(SIGN_IN[asked.provider], asked),
      );
    case 402:
      return fault(
        'lasting',
        `The account has no credit left, or a billing problem (${said}).`,
        checkBilling(asked),
      );
    case 403:
      return keyFault(
        `The API key is not allowed to make this request (${said}).`,
        andThen('Use a key that has access, or choose another model', asked),
      );
    case 404:
      if (!asked.model || (asked.provider !== 'vertex' && ADDED_PATH.test(asked.baseUrl)))
        return { kind: 'lasting', problem: wrongAddress(asked) };
      return fault(
        'lasting',
        `The API at ${asked.baseUrl} does not know the model “${asked.model}”, or the address is wrong.`,
        andThen('Check the model and the base URL', asked),
      );
    case 413:
      return fault('too-large', 'The request was too large for the API.', 'Start a new, shorter task.');
    case 429:
      return error.errorCode?.endsWith('spend_limit_reached')
        ? fault('lasting', 'The account has reached its spending limit.', checkBilling(asked))
        : fault('passing', 'The API is limiting how fast this key may send requests.', tryLater(asked));
    case 529:
      return fault('passing', 'The API is overloaded.', tryLater(asked));
    default:
      if (status >= 500 || status === 408 || status === 409) {
        return fault('passing', `The API had a fault of its own (status ${status}).`, tryLater(asked));
      }
      return fault('rejected', `The API answered with status ${status} (${said}).`, 'Check the base URL.');
  }
}

function classifyBadRequest(said: string, code: string, asked: Asked): Fault {
  const cause = `The API rejected the request (${said}).`;
  if (/credit balance|usage limit|spend(ing)? limit/i.test(said)) {
    return fault(
      'lasting',
      `The account has no credit left, or has reached its limit (${said}).`,
      checkBilling(asked),
    );
  }
  if (said.includes('anthropic-workspace-id')) {
    return keyFault(
      'The API key does not belong to one workspace, so the API does not know which to use.',
      'In the Claude Console, create a key for a single workspace, and use that.',
    );
  }
  if (/^(organization|inference_geo|cmek)_/.test(code) || /organization has been disabled/i.test(said)) {
    return keyFault(cause, 'Put the account right in the Claude Console, or use another key.');
  }
  if (asked.provider === 'bedrock' && /anthropic_version|API version/i.test(said))
    return fault('lasting', cause, 'On Bedrock, choose a model of version 4.7 or later.');
  if (/retention/i.test(said)) {
    return fault(
      'lasting',
      cause,
      'Choose another model, or turn on the data retention that this one needs.',
    );
  }
  const fix = 'Try another model, or start a new task.';
  if (said.includes('bound to a different conversation')) return fault('unbound', cause, fix);
  if (
    /(prompt|input) is too long|context (window|limit|length|size)/i.test(said) ||
    code === 'request_json_values_limit_exceeded'
  )
    return fault('too-large', cause, fix);
  const inHistory =
    /^(compaction_|image_|media_)/.test(code) || /^messages\.\d|signature|surrogate|\bimages?\b/i.test(said);
  return fault(inHistory ? 'history' : 'rejected', cause, fix);
}

function retryAfter(headers: Headers | undefined): number | undefined {
  const exact = Number.parseFloat(headers?.get('retry-after-ms') ?? '');
  if (exact >= 0) return exact;
  const given = headers?.get('retry-after')?.trim();
  if (!given) return undefined;
  const ms = Number.isNaN(Number(given)) ? Date.parse(given) - Date.now() : Number(given) * 1000;
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

function deepestCause(error: unknown): string {
  const inner = error instanceof Error ? error.cause : undefined;
  return (inner ? deepestCause(inner) : '') || messageOf(error).replace(/\.$/, '');
}
