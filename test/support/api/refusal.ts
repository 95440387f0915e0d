const TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  402: 'billing_error',
  403: 'permission_error',
  404: 'not_found_error',
  408: 'timeout_error',
  409: 'conflict_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  504: 'timeout_error',
  529: 'overloaded_error',
};

export interface ErrorFields {
  type?: string;
  message?: string;
  errorCode?: string;
  headers?: Record<string, string | number>;
}

export function errorBody(status: number, { type = TYPES[status] ?? 'api_error', ...fields }: ErrorFields) {
  const details = fields.errorCode ? { details: { error_code: fields.errorCode } } : {};
  return { type: 'error', error: { type, message: fields.message ?? type.replaceAll('_', ' '), ...details } };
}

/** The stand-in's own "no" to a request, as opposed to a fault that a test scripted. */
export class Refusal extends Error {
  status: number;
  errorCode?: string;

  constructor(message: string, { status = 400, errorCode }: { status?: number; errorCode?: string } = {}) {
    super(message);
    this.status = status;
    this.errorCode = errorCode;
  }
}

export function demand(condition: unknown, message: string, errorCode?: string): asserts condition {
  if (!condition) throw new Refusal(message, { errorCode });
}

/** Refuses fields outside `allowed`, and missing ones among those that end in "!". */
export function demandFields(value: any, path: string, allowed: string) {
  demand(value && typeof value === 'object' && !Array.isArray(value), `${path}: Input should be an object`);
  const at = (name: string) => (path ? `${path}.${name}` : name);
  const names = allowed.split(' ').filter(Boolean);
  for (const name of Object.keys(value)) {
    demand(names.includes(name) || names.includes(`${name}!`), `${at(name)}: Extra inputs are not permitted`);
  }
  for (const name of names.filter((each) => each.endsWith('!')).map((each) => each.slice(0, -1))) {
    demand(value[name] != null, `${at(name)}: Field required`);
  }
}
