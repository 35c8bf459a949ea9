import { observe } from '@countersign/activities/monitoring/observe';
import type { Caller } from '@countersign/activities/people/actor';
import { CountersignError, type ErrorCode } from '@countersign/workflows/protocol/errors';
import type { Actor } from '@countersign/workflows/rules/rights';
import { initTRPC, type TRPC_ERROR_CODE_KEY, TRPCError } from '@trpc/server';
import { ZodError } from 'zod';

export interface Context extends Omit<Caller, 'actor'> {
  actor: Actor | null;
  requestHeaders: Headers;
  responseHeaders: Headers;
}

const statusOf: Record<ErrorCode, TRPC_ERROR_CODE_KEY> = {
  invalid: 'BAD_REQUEST',
  unauthenticated: 'UNAUTHORIZED',
  forbidden: 'FORBIDDEN',
  not_found: 'NOT_FOUND',
  conflict: 'CONFLICT',
  refused: 'UNPROCESSABLE_CONTENT',
  too_large: 'PAYLOAD_TOO_LARGE',
  too_many: 'TOO_MANY_REQUESTS',
  unavailable: 'SERVICE_UNAVAILABLE',
};

const trpc = initTRPC.context<Context>().create({
  isDev: false,
  errorFormatter({ shape, error }) {
    const { code, message } = explain(error);
    return { ...shape, message, data: { ...shape.data, reason: code } };
  },
});

/** What the caller is told. The details of an unexpected error stay in the log. */
function explain({ cause, code, message }: TRPCError): { code: ErrorCode; message: string } {
  if (cause instanceof CountersignError) return cause;
  if (code === 'INTERNAL_SERVER_ERROR') {
    return {
      code: 'unavailable',
      message: "The service could not answer. Try again; if it lasts, see the console's log.",
    };
  }
  if (cause instanceof ZodError) {
    const problems = cause.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`);
    return { code: 'invalid', message: problems.slice(0, 20).join('\n') };
  }
  return { code: code === 'NOT_FOUND' ? 'not_found' : 'invalid', message };
}

/** An expected failure, as the error that gives it its HTTP status. Any other is left alone. */
export function withStatus(cause: unknown): unknown {
  if (!(cause instanceof CountersignError)) return cause;
  return new TRPCError({ code: statusOf[cause.code], cause });
}

export const { router } = trpc;

/** For signing in. Every other route is `signedIn`. */
export const anyone = trpc.procedure.use(({ ctx, path, next }) => {
  const parent = ctx.requestHeaders.get('traceparent');
  return observe({ kind: 'request', name: path, parent }, async () => {
    const result = await next();
    if (result.ok) return result;
    throw result.error.cause instanceof CountersignError ? result.error.cause : result.error;
  }).catch((error: unknown) => Promise.reject(withStatus(error)));
});

export const signedIn = anyone.use(({ ctx: { actor }, next }) => {
  if (actor) return next({ ctx: { actor } });
  throw new CountersignError(
    'unauthenticated',
    'You are not signed in, or your token is not valid here. Get a sign-in link with: countersign link',
  );
});
