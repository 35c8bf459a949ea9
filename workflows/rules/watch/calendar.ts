import type { Watch } from '../../protocol/watch';
import { dateIn, QUARTER_MS } from '../budget-period';

// All by the clock on a wall in the Watch's zone, so daylight saving needs no case of its own.

const MINUTE_MS = 60_000;
const MINUTES_A_DAY = 24 * 60;

const clocks = new Map<string, Intl.DateTimeFormat>();

export function dayOf(watch: Watch, at: string): string {
  return dateIn(zoneOf(watch), new Date(at));
}

/** `22:00-07:00` as minutes since midnight. */
export function spanOf(hours: string): { from: number; to: number } {
  const [a = 0, b = 0, c = 0, d = 0] = hours.match(/\d+/g)?.map(Number) ?? [];
  return { from: a * 60 + b, to: c * 60 + d };
}

export function isQuiet(watch: Watch, at: string): boolean {
  const quiet = watch.attention?.quiet;
  return quiet !== undefined && isWithin(quiet, wallOf(watch, at).minute);
}

/** `null` while it is on duty. */
export function whyOffDuty(watch: Watch, at: string): string | null {
  if (!watch.calendar) return null;
  const { days, hours, except } = watch.calendar;
  const { weekday, minute } = wallOf(watch, at);
  const [day, zone] = [dayOf(watch, at), zoneOf(watch)];
  if (except?.includes(day)) return `The calendar leaves out ${day} (${zone}).`;
  if (days && !days.some((each) => weekday.toLowerCase().startsWith(each))) {
    return `It is ${weekday} (${zone}), and the calendar has only ${days.join(', ')}.`;
  }
  if (hours && !isWithin(hours, minute)) {
    return `It is outside the calendar's hours, ${hours} (${zone}).`;
  }
  return null;
}

/** The next moment at which the day, the quiet hours or the calendar could change. */
export function nextTurn(watch: Watch, at: string): string {
  const ms = Date.parse(at);
  const { minute } = wallOf(watch, at);
  const edges = [watch.attention?.quiet, watch.calendar?.hours]
    .flatMap((hours) => (hours ? Object.values(spanOf(hours)) : []))
    .map((edge) => (edge - minute + MINUTES_A_DAY) % MINUTES_A_DAY || MINUTES_A_DAY)
    .map((minutes) => ms - (ms % MINUTE_MS) + minutes * MINUTE_MS);
  return new Date(Math.min(ms - (ms % QUARTER_MS) + QUARTER_MS, ...edges)).toISOString();
}

function zoneOf(watch: Watch): string {
  return watch.timezone ?? 'UTC';
}

function isWithin(hours: string, minute: number): boolean {
  const { from, to } = spanOf(hours);
  return from <= to ? minute >= from && minute < to : minute >= from || minute < to;
}

function wallOf(watch: Watch, at: string): { weekday: string; minute: number } {
  const timeZone = zoneOf(watch);
  const clock =
    clocks.get(timeZone) ??
    new Intl.DateTimeFormat('en-US', {
      timeZone,
      weekday: 'long',
      hour: '2-digit',
      minute: '2-digit',
      hourCycle: 'h23',
    });
  clocks.set(timeZone, clock);
  const parts = clock.formatToParts(new Date(at));
  const part = (name: string): string => parts.find(({ type }) => type === name)?.value ?? '';
  return { weekday: part('weekday'), minute: Number(part('hour')) * 60 + Number(part('minute')) };
}
