import type { Flaw } from '../fault';
import { type Order, readTime, type Time, unreadable } from './read-time';

const DAY_MS = 86_400_000;
/** Spreadsheets count days from here. */
const SERIAL_EPOCH_MS = Date.UTC(1899, 11, 30);

export type Zone = (wallMs: number) => number;

export function instantOf({ wallMs, offsetMs }: Time, zone: Zone): string {
  return new Date(offsetMs === null ? zone(wallMs) : wallMs - offsetMs).toISOString();
}

/** Whatever `record.time` came to. */
export function timeOf(value: unknown, order: Order | undefined, isTable: boolean): Time | Flaw {
  if (value instanceof Date) return readTime(value.toJSON() ?? '', order);
  if (typeof value === 'object' || typeof value === 'boolean')
    return unreadable(typeof value === 'boolean' ? value : 'a list or an object');
  const text = String(value);
  if (!/^\d+(?:\.\d+)?$/.test(text) || /^(?:\d{8}|\d{14})$/.test(text))
    return readTime(text, order);
  const count = Number(text);
  if (isTable && count >= 25_569 && count < 73_051) {
    const wallMs = SERIAL_EPOCH_MS + Math.round((count * DAY_MS) / 1000) * 1000;
    return { wallMs, offsetMs: null, hasClock: true };
  }
  // Seconds, and their thousandths down to nanoseconds: only one of them falls in 1973 to 2286.
  const ms = [count * 1000, count, count / 1e3, count / 1e6].find(
    (each) => each >= 1e11 && each < 1e13,
  );
  return ms === undefined
    ? unreadable(text)
    : { wallMs: Math.round(ms), offsetMs: 0, hasClock: true };
}
