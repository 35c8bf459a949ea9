import type { Ask } from '../protocol/verdict';

const DEFAULT_EXPIRY_MS = 14 * 86_400_000;

/** Whoever has ignored this many will ignore the next. */
export const MOST_REMINDERS = 10;

export interface Clock {
  openedAt: Date;
  expiresAt: Date;
  remindedAt: Date | null;
  reminders: number;
  escalated: number[];
}

/** A gate lasts as long as its least patient ask. */
export function lifetimeMs(asks: Ask[], awaitsRenewal = false): number {
  // A monthly budget may take a month to renew, and the work must still be there then.
  const defaultMs = DEFAULT_EXPIRY_MS + (awaitsRenewal ? 31 * 86_400_000 : 0);
  const wanted = asks.map((ask) => ask.expireMs ?? defaultMs);
  return wanted.length > 0 ? Math.min(...wanted) : 0;
}

/** Counted from the last reminder, so that an outage is followed by one and not by a burst. */
export function reminderDueMs(asks: Ask[], clock: Clock): number {
  if (clock.reminders >= MOST_REMINDERS) return Number.POSITIVE_INFINITY;
  const everyMs = Math.min(...asks.flatMap((ask) => ask.remindMs ?? []));
  return (clock.remindedAt ?? clock.openedAt).getTime() + everyMs;
}

/** The asks that can still escalate, by position, and when each is due to. */
export function escalationsLeft(asks: Ask[], clock: Clock): { position: number; dueMs: number }[] {
  return asks.flatMap(({ escalate }, position) =>
    escalate && !clock.escalated.includes(position)
      ? [{ position, dueMs: clock.openedAt.getTime() + escalate.afterMs }]
      : [],
  );
}

/** When to look at the gate again, given that all that was due at `settledMs` has been done. */
export function nextDueMs(asks: Ask[], clock: Clock, settledMs: number): number {
  const escalations = escalationsLeft(asks, clock).map(({ dueMs }) => dueMs);
  return Math.min(
    clock.expiresAt.getTime(),
    reminderDueMs(asks, clock),
    // One that is past was not needed, since its ask was met.
    ...escalations.filter((dueMs) => dueMs > settledMs),
  );
}
