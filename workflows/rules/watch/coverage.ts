import { durationMs } from '../../protocol/duration';
import type { Collected, Rejection, Shortcoming, WatchRecord } from '../../protocol/record';
import type { Source } from '../../protocol/source';
import { plural } from '../wording';

/** What one source gave, once its rows have been held to the record contract. */
export interface Answer {
  source: Source;
  collected: Collected;
  /** A lookup has none. */
  records: WatchRecord[];
  rejected: Rejection[];
}

/** The time of a source's newest record: in this answer, and by its watermark. */
interface Newest {
  newest: string | null;
  seen: string | null;
}

/** A feed's entries bring their times, whether or not `record.time` names them. */
export function hasOwnTime({ source, collected }: Answer, record: WatchRecord): boolean {
  return source.record?.time !== undefined || record.time !== collected.window.to;
}

export function timesOf(answer: Answer): number[] {
  const timed = answer.records.filter((record) => hasOwnTime(answer, record));
  return timed.map(({ time }) => Date.parse(time));
}

export function latestOf(timesMs: number[]): number | null {
  return timesMs.length > 0 ? timesMs.reduce((a, b) => Math.max(a, b)) : null;
}

/** Whether an object that it no longer gives is gone. A feed or a window only moves on. */
export function givesWholeState(source: Source): boolean {
  if (source.file) return true;
  if (source.feed || source.push || source.record?.time !== undefined) return false;
  return !asksForWindow(source);
}

export function asksForWindow({ http, feed, command, env }: Source): boolean {
  const address = JSON.stringify([http?.url, http?.headers, feed, command, env]);
  return /\$\{\{[^}]*\bwindow\b|WINDOW_(?:FROM|TO)/.test(address);
}

export function isShort({ source, collected }: Answer): boolean {
  return collected.rows.length < (source.minRecords ?? 0);
}

/** Why it has not answered in full. */
export function shortcomingOf(answer: Answer, times: Newest, at: string): Shortcoming | null {
  const { source, collected, rejected } = answer;
  if (collected.shortcoming) return collected.shortcoming;
  const [first] = rejected;
  if (first) {
    const count = `${plural(rejected.length, 'row')} ${rejected.length === 1 ? 'was' : 'were'}`;
    return { code: 'rejected', text: `${count} rejected. Line ${first.line}: ${first.text}` };
  }
  if (isShort(answer)) {
    const text = `It gave ${plural(collected.rows.length, 'row')}, and \`minRecords\` is ${source.minRecords}. See whether it is complete, or lower \`minRecords\`.`;
    return { code: 'short', text };
  }
  return source.maxAge ? stalenessOf(answer, source.maxAge, times, at) : null;
}

function stalenessOf(
  answer: Answer,
  maxAge: string,
  { newest, seen }: Newest,
  at: string,
): Shortcoming | null {
  const { source, collected } = answer;
  // Such a source gives a row once, so an empty answer is as fresh as the last row that it gave.
  const times = source.push || asksForWindow(source) ? [newest, seen] : [newest];
  const newestMs = latestOf(times.flatMap((time) => (time ? Date.parse(time) : [])));
  const ms = newestMs ?? (collected.modifiedAt ? Date.parse(collected.modifiedAt) : null);
  if (ms === null) {
    const text = `Nothing tells its age, so \`maxAge: ${maxAge}\` cannot be proved. It needs a row with a \`record.time\`, or a time of last change.`;
    return { code: 'stale', text };
  }
  if (Date.parse(at) - ms <= durationMs(maxAge)) return null;
  const what = newestMs === null ? 'It last changed at' : 'Its newest record is from';
  const text = `${what} ${new Date(ms).toISOString()}, and \`maxAge\` is ${maxAge}. See whether it is still updated, or raise \`maxAge\`.`;
  return { code: 'stale', text };
}
