import type { DeliveryRow } from '@countersign/prisma/client';
import { SendError, type Timings } from './post';

const longestWaitMs = 3_600_000;

/** How long the far side asked to be left alone. */
export function askedWaitMs(error: unknown): number {
  return error instanceof SendError ? Math.min(error.advice.waitMs ?? 0, longestWaitMs) : 0;
}

/** When to try a delivery again after this failure; `null` to give up. */
export function nextTry(
  { attempts, queuedAt }: Pick<DeliveryRow, 'attempts' | 'queuedAt'>,
  error: unknown,
  timings: Timings,
  now: Date,
): Date | null {
  if (error instanceof SendError && error.advice.final) return null;
  if (now.getTime() - queuedAt.getTime() >= timings.giveUpAfterMs) return null;
  const backoffMs = Math.min(timings.firstRetryMs * 2 ** attempts, longestWaitMs);
  return new Date(now.getTime() + Math.max(backoffMs, askedWaitMs(error)));
}
