import { messageOf } from '@countersign/workflows/protocol/errors';
import { isTRPCClientError } from '@trpc/client';
import { createTRPCContext } from '@trpc/tanstack-react-query';
import type { AppRouter } from '../server/router';

export const {
  TRPCProvider,
  useTRPC: useApi,
  useTRPCClient: useApiClient,
} = createTRPCContext<AppRouter>();

/** The status with which the service refused; `null` if no answer came. */
export function statusOf(error: unknown): number | null {
  return isTRPCClientError<AppRouter>(error) ? (error.data?.httpStatus ?? null) : null;
}

/** What to tell a person about a call that failed. */
export function explain(error: unknown): string {
  if (isTRPCClientError(error) && statusOf(error) === null) {
    return 'Countersign did not answer. Check your connection and that the service is running, then try again.';
  }
  return messageOf(error);
}
