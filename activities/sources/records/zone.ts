const DAY_MS = 86_400_000;

/** Turns what a wall clock in the zone shows into an instant. An hour that comes twice is the first. */
export function createZone(timeZone: string): (wallMs: number) => number {
  const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  const offsetAt = (ms: number): number => {
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(ms)) ?? [];
    return (sign === '-' ? -60_000 : 60_000) * (Number(hours) * 60 + Number(minutes));
  };
  // Asking costs microseconds, so it is done by the day, and for each row only around a change.
  const days = new Map<number, number>();
  const offsetOn = (day: number): number => {
    const offsetMs = days.get(day) ?? offsetAt(day * DAY_MS);
    days.set(day, offsetMs);
    return offsetMs;
  };
  return (wallMs) => {
    const day = Math.floor(wallMs / DAY_MS);
    const [before, after] = [offsetOn(day - 1), offsetOn(day + 2)];
    if (before === after || offsetAt(wallMs - before) === before) return wallMs - before;
    return wallMs - (offsetAt(wallMs - after) === after ? after : before);
  };
}
