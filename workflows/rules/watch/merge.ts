import { durationMs } from '../../protocol/duration';
import type { WatchRecord } from '../../protocol/record';
import type { Source } from '../../protocol/source';
import { groupBy } from './order';
import type { Reading } from './score';

/** Duplicates: one record, of the earliest time and the highest confidence, that keeps its rows. */
export interface Merged extends Pick<WatchRecord, 'source' | 'object' | 'time' | 'confidence'> {
  rows: Reading[];
}

/** A window opens at the earliest row that no earlier window holds. */
export function mergeDuplicates(source: Source, readings: Reading[]): Merged[] {
  const windowMs = source.window ? durationMs(source.window) : Number.POSITIVE_INFINITY;
  const merged: Merged[] = [];
  const alike = groupBy(
    readings,
    ({ record }) => `${record.type.length}:${record.type}${record.object}`,
  );
  for (const rows of alike.values()) {
    const timed = rows.map((row) => ({ row, ms: Date.parse(row.record.time) }));
    let open: { record: Merged; endMs: number } | undefined;
    for (const { row, ms } of timed.sort((a, b) => a.ms - b.ms)) {
      const { object, time, confidence } = row.record;
      if (!open || ms >= open.endMs) {
        const record = { source: source.name, object, time, confidence, rows: [] };
        open = { record, endMs: ms + windowMs };
        merged.push(record);
      }
      open.record.rows.push(row);
      open.record.confidence = Math.max(open.record.confidence, confidence);
    }
  }
  return merged;
}
