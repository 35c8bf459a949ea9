// A wall time is what a clock in a zone shows, written as the milliseconds of that time in UTC.

export const DAY_MS = 86_400_000;

const clocks = new Map<string, Intl.DateTimeFormat>();

/** The zone's name as the time zone database spells it; `null` if there is no such zone. */
export function zoneNamed(name: string): string | null {
  try {
    return new Intl.DateTimeFormat('en-US', { timeZone: name }).resolvedOptions().timeZone;
  } catch {
    return null;
  }
}

/** How far the zone's clocks are ahead of UTC at that moment. */
export function offsetMs(timeZone: string, atMs: number): number {
  const clock =
    clocks.get(timeZone) ??
    new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  clocks.set(timeZone, clock);
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(clock.format(atMs)) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

/** The offsets a day before and a day after. They differ if the clocks change in between. */
export function offsetsAround(timeZone: string, atMs: number): [before: number, after: number] {
  return [offsetMs(timeZone, atMs - DAY_MS), offsetMs(timeZone, atMs + DAY_MS)];
}

/** When the clocks show a wall time, earliest first: once, or never or twice as they change. */
export function momentsOf(timeZone: string, wallMs: number): number[] {
  return [...new Set(offsetsAround(timeZone, wallMs))]
    .filter((offset) => offsetMs(timeZone, wallMs - offset) === offset)
    .map((offset) => wallMs - offset);
}
