import type { Watermark } from '../../protocol/round';
import { type Answer, latestOf, timesOf } from './coverage';
import { later } from './order';

/** A mistyped year must not hold a watermark that no later record could reach, or keep a source fresh. */
const FURTHEST_AHEAD_MS = 86_400_000;

export function newestOf(answer: Answer, at: string): string | null {
  const { source, collected, records } = answer;
  if (source.push && source.record?.time === undefined) {
    return records.length > 0 ? collected.window.to : null;
  }
  const limitMs = Date.parse(at) + FURTHEST_AHEAD_MS;
  const ms = latestOf(timesOf(answer).filter((each) => each <= limitMs));
  return ms === null ? null : new Date(ms).toISOString();
}

/** Neither half ever moves back. */
export function advanced(before: Watermark | null, to: string, newest: string | null): Watermark {
  const seen = before?.newest ?? null;
  return {
    through: later(before?.through, to),
    newest: newest === null ? seen : later(seen ?? undefined, newest),
  };
}

/** Pushed rows come in any order, and part of an answer proves nothing. */
export function hasGoneBack(answer: Answer, newest: string | null, seen: string | null): boolean {
  if (answer.source.push || answer.collected.shortcoming || !newest || !seen) return false;
  return Date.parse(newest) < Date.parse(seen);
}

/** Every entry is new, so others may have come and gone between two looks. */
export function hasRolledOver(answer: Answer, seen: string | null): boolean {
  if (!answer.source.feed || answer.collected.shortcoming || !seen) return false;
  const [times, seenMs] = [timesOf(answer), Date.parse(seen)];
  return times.length > 0 && times.every((ms) => ms > seenMs);
}
