import type { ModelApi } from '@countersign/workflows/protocol/definitions';

/** The gateway's own answer to a request that it will not pass on. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(
    readonly status: RefusalStatus,
    message: string,
  ) {
    super(message);
  }
}

const errorNames = {
  400: { type: 'invalid_request_error', gemini: 'INVALID_ARGUMENT' },
  401: { type: 'authentication_error', gemini: 'UNAUTHENTICATED' },
  402: { type: 'billing_error', gemini: 'FAILED_PRECONDITION' },
  403: { type: 'permission_error', gemini: 'PERMISSION_DENIED' },
  404: { type: 'not_found_error', gemini: 'NOT_FOUND' },
  407: { type: 'authentication_error', gemini: 'UNAUTHENTICATED' },
  413: { type: 'request_too_large', gemini: 'INVALID_ARGUMENT' },
  429: { type: 'rate_limit_error', gemini: 'RESOURCE_EXHAUSTED' },
  502: { type: 'api_error', gemini: 'UNAVAILABLE' },
  503: { type: 'api_error', gemini: 'UNAVAILABLE' },
} as const;

export type RefusalStatus = keyof typeof errorNames;

/** In the shape that the API's clients know how to show. */
export function errorBody(api: ModelApi, { status, message }: Refusal): object {
  const { type, gemini } = errorNames[status];
  switch (api) {
    case 'openai':
      return { error: { message, type, param: null, code: status === 402 ? 'over_budget' : null } };
    case 'anthropic':
      return { type: 'error', error: { type, message } };
    case 'gemini':
      return { error: { code: status, message, status: gemini } };
  }
}

/** Something that a request asks for whose cost cannot be known before it is sent. */
export function unbounded(what: string, advice: string): Refusal {
  return new Refusal(400, `Countersign cannot hold ${what} to a budget. ${advice}`);
}
