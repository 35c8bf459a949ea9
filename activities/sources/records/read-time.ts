import type { Source } from '@countersign/workflows/protocol/source';
import { type Flaw, quoted } from '../fault';
import { monthNamed } from './month-names';

// `Date.parse` guesses at the order of day and month, and reads a bare time in the machine's zone.

export type Order = NonNullable<Source['dates']>;

export interface Time {
  /** What a wall clock showed, counted as if that were UTC. */
  wallMs: number;
  /** `null` if it names no zone. */
  offsetMs: number | null;
  hasClock: boolean;
}

type Day = [year: number, month: number, day: number];

const HOUR_MS = 3_600_000;
const LONGEST_TEXT = 80;

/** Those of RFC 822, and Europe's. Other short names stand for several zones. */
const zoneHours: Record<string, number> = {
  ...{ Z: 0, UT: 0, UTC: 0, GMT: 0, CET: 1, CEST: 2, MEZ: 1, MESZ: 2, EET: 2, EEST: 3, JST: 9 },
  ...{ EST: -5, EDT: -4, CST: -6, CDT: -5, MST: -7, MDT: -6, PST: -8, PDT: -7 },
};

const clock =
  /(?:T|,? (?:at |um )?)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?: ?([ap])\.?m\b\.?)?(?: Uhr)? ?([a-z]{1,4})? ?(?:([+-])(\d{1,2})(?::?(\d\d))?)?(?: \(.*\))?( \d{4})?$/i;
const compact = /^(\d{4})(\d\d)(\d\d)(?:T?(\d\d)(\d\d)(\d\d)(Z?))?$/;
const yearFirst = /^(\d{4})(?:[-/年]|\. ?)(\d{1,2})(?:[-/月]|\. ?)(\d{1,2})[日.]?$/;
const yearLast = /^(\d{1,2})(?:[-/]|\. ?)(\d{1,2})(?:[-/]|\. ?)(\d{4}|\d\d)\b/;

export function readTime(text: string, order: Order | undefined): Time | Flaw {
  if (text.length > LONGEST_TEXT) return unreadable(text);
  const plain = /[^ -~]| {2}/.test(text) ? text.normalize('NFKC').replace(/\s+/g, ' ') : text;
  const spelled = plain
    .trim()
    .replace(
      compact,
      (_, y, m, d, h, i, s, z) => `${y}-${m}-${d}${h ? `T${h}:${i}:${s}${z}` : ''}`,
    );
  const time = clock.exec(spelled);
  const date = time ? spelled.slice(0, time.index) + (time[10] ?? '') : spelled;
  const days = daysOf(date, order).flatMap((day) => midnightOf(day) ?? []);
  const [dayMs, otherMs = dayMs] = days;
  const [clockMs, offsetMs] = time ? [clockOf(time), offsetOf(time)] : [0, null];
  if (dayMs === undefined || Number.isNaN(clockMs) || Number.isNaN(offsetMs))
    return unreadable(text, order);
  if (dayMs !== otherMs) {
    return {
      code: 'ambiguous_date',
      text: `In ${quoted(text)}, day and month could be either way round. Set \`dates: day-first\` or \`dates: month-first\` on the source.`,
    };
  }
  return { wallMs: dayMs + clockMs, offsetMs, hasClock: time !== null };
}

/** The order that some of these prove, by a day above 12, if none proves the other. */
export function provenOrder(values: unknown[]): Order | undefined {
  let [dayFirst, monthFirst] = [false, false];
  for (const value of values) {
    const [, first, second] = (typeof value === 'string' && yearLast.exec(value)) || [];
    dayFirst ||= Number(first) > 12 && Number(second) <= 12;
    monthFirst ||= Number(second) > 12 && Number(first) <= 12;
  }
  if (dayFirst === monthFirst) return undefined;
  return dayFirst ? 'day-first' : 'month-first';
}

export function unreadable(value: unknown, order?: Order): Flaw {
  const given = order && yearLast.test(String(value)) ? `, read ${order} (see \`dates\`)` : '';
  return {
    code: 'bad_time',
    text: `${quoted(value)} is not a time${given}. Write it as 2026-03-04 14:05, or as 2026-03-04T14:05:00Z.`,
  };
}

/** Each day that it could mean. */
function daysOf(date: string, order: Order | undefined): Day[] {
  const [, year, month, day] = yearFirst.exec(date) ?? [];
  if (year) return [[Number(year), Number(month), Number(day)]];
  const [whole, first, second, last = ''] = yearLast.exec(date) ?? [];
  if (whole !== date) return daysInWords(date);
  const dayFirst: Day = [yearOf(last), Number(second), Number(first)];
  const monthFirst: Day = [yearOf(last), Number(first), Number(second)];
  if (!order) return [dayFirst, monthFirst];
  return [order === 'day-first' ? dayFirst : monthFirst];
}

/** `Wed, 04 Mar 2026`, `March 4th, 2026`, `4. März 2026`, `04-Mar-26`. */
function daysInWords(date: string): Day[] {
  const words =
    date
      .replace(/(?<=\d)(?:st|nd|rd|th|er)\b| (?:of|de)(?= )/gi, '')
      .match(/\p{L}+|[^\p{L} ,./-]+/gu) ?? [];
  const hasWeekday = words.length === 4 && /^\p{L}/u.test(words[0] ?? '');
  const parts = words.slice(hasWeekday ? 1 : 0);
  const [month] = parts.flatMap((part) => monthNamed(part) ?? []);
  const [first = '', second] = parts.filter((part) => /^(?:\d{1,2}|\d{4})$/.test(part));
  if (parts.length !== 3 || !month || !second) return [];
  return [
    first.length === 4
      ? [Number(first), month, Number(second)]
      : [yearOf(second), month, Number(first)],
  ];
}

/** As POSIX reads two digits. */
function yearOf(digits: string): number {
  const year = Number(digits);
  return digits.length === 2 ? year + (year < 69 ? 2000 : 1900) : year;
}

function midnightOf([year, month, day]: Day): number | null {
  const ms = Date.UTC(year, month - 1, day);
  const isReal = year >= 1000 && year < 9999 && month >= 1 && month <= 12 && day >= 1;
  return isReal && ms < Date.UTC(year, month, 1) ? ms : null;
}

function clockOf([, hours, minutes, seconds = '0', fraction = '', half]: RegExpExecArray): number {
  const [hour, minute, second] = [Number(hours), Number(minutes), Number(seconds)];
  const isEndOfDay = !half && hour === 24 && minute + second === 0;
  if ((hour > (half ? 12 : 23) && !isEndOfDay) || minute > 59 || second > 60) return Number.NaN;
  const ofDay = half ? (hour % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : hour;
  return (
    ofDay * HOUR_MS + (minute * 60 + second) * 1000 + Number(fraction.padEnd(3, '0').slice(0, 3))
  );
}

function offsetOf(time: RegExpExecArray): number | null {
  const [name, sign, hours, minutes = '0'] = time.slice(6, 10);
  if (!sign) return name ? (zoneHours[name.toUpperCase()] ?? Number.NaN) * HOUR_MS : null;
  if (Number(hours) > 14 || Number(minutes) > 59) return Number.NaN;
  return (sign === '-' ? -1 : 1) * (Number(hours) * HOUR_MS + Number(minutes) * 60_000);
}
