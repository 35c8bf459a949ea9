const HOUR_MS = 3_600_000;
const MORNING_HOUR = 9;

export interface SnoozeTime {
  label: string;
  until: string;
}

function morning(now: Date, daysAhead: number): number {
  return new Date(
    now.getFullYear(),
    now.getMonth(),
    now.getDate() + daysAhead,
    MORNING_HOUR,
  ).getTime();
}

/** The times on offer, in the viewer's zone. Each leaves at least an hour in which to decide. */
export function snoozeTimes(now: Date, deadline: string): SnoozeTime[] {
  const lastMs = Date.parse(deadline) - HOUR_MS;
  return [
    { label: 'For an hour', atMs: now.getTime() + HOUR_MS },
    { label: 'Until tomorrow', atMs: morning(now, 1) },
    { label: 'Until next week', atMs: morning(now, (8 - now.getDay()) % 7 || 7) },
    { label: 'Until its last hour', atMs: lastMs },
  ]
    .filter(({ atMs }) => atMs > now.getTime() && atMs <= lastMs)
    .map(({ label, atMs }) => ({ label, until: new Date(atMs).toISOString() }));
}
