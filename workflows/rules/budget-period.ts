export type PeriodKind = 'day' | 'month';

/** From `start`, up to but not including `end`. */
export interface Period {
  start: Date;
  end: Date;
}

/** Every time zone's offset is a whole number of these, so every day begins on one. */
export const QUARTER_MS = 15 * 60_000;
const quartersInADay = 96;
/** More than the longest day or month, whatever the clocks do in it. */
const reach: Record<PeriodKind, number> = { day: 2 * quartersInADay, month: 33 * quartersInADay };

const calendars = new Map<string, Intl.DateTimeFormat>();

export function quarterOf(at: Date): Date {
  return new Date(Math.floor(at.getTime() / QUARTER_MS) * QUARTER_MS);
}

/** The date on a wall in that time zone, as `2027-03-28`. */
export function dateIn(timeZone: string, at: Date): string {
  const calendar =
    calendars.get(timeZone) ??
    new Intl.DateTimeFormat('en-US', {
      timeZone,
      year: 'numeric',
      month: '2-digit',
      day: '2-digit',
    });
  calendars.set(timeZone, calendar);
  const [month, day, year] = calendar.format(at).split('/');
  return `${year}-${month}-${day}`;
}

/** Found by searching, since a day may last 23 or 25 hours, and some have no midnight. */
export function periodAround(at: Date, kind: PeriodKind, timeZone: string): Period {
  const labelOf = (quarter: number): string =>
    dateIn(timeZone, new Date(quarter * QUARTER_MS)).slice(0, kind === 'day' ? 10 : 7);
  const now = Math.floor(at.getTime() / QUARTER_MS);
  const label = labelOf(now);
  return {
    start: firstQuarter(now - reach[kind], now, (quarter) => labelOf(quarter) >= label),
    end: firstQuarter(now, now + reach[kind], (quarter) => labelOf(quarter) > label),
  };
}

/** `1 Jan 2027 (Europe/Berlin)`. */
export function formatRenewal(end: Date, timeZone: string): string {
  return `${end.toLocaleDateString('en-GB', { timeZone, dateStyle: 'medium' })} (${timeZone})`;
}

function firstQuarter(before: number, by: number, reached: (quarter: number) => boolean): Date {
  let [low, high] = [before, by];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (reached(middle)) high = middle;
    else low = middle;
  }
  return new Date(high * QUARTER_MS);
}
