import type { ObjectFacts } from '../../protocol/round';
import { type Level, paidLevel, rankOf, redLevel } from './levels';
import type { Merged } from './merge';
import { compareScores, compareText, groupBy, later, sortedJson } from './order';
import type { Reading } from './score';

/** All that a Round saw of one object. */
export interface Sighting {
  object: string;
  /** `null` if `where` kept none of its rows. */
  facts: ObjectFacts | null;
  /** Those that gave a row of it, kept or not. */
  sources: string[];
  /** Whether every row of it could be judged. */
  certain: boolean;
  newest: string | undefined;
}

interface Row {
  reading: Reading;
  of: Merged;
}

export function sightingsOf(ladder: Level[], records: Merged[]): Map<string, Sighting> {
  const sightings = new Map<string, Sighting>();
  for (const [object, own] of groupBy(records, (record) => record.object)) {
    const rows = own.flatMap((of) => of.rows.map((reading) => ({ reading, of })));
    const kept = rows.filter(({ reading }) => reading.fate === 'kept');
    const facts = factsOf(ladder, kept);
    const hasNoData = facts !== null && facts.score === null && facts.dimensions.length > 0;
    const certain =
      !hasNoData && rows.every(({ reading }) => !reading.doubtful && reading.faults.length === 0);
    let newest: string | undefined;
    for (const { reading } of kept) if (reading.timed) newest = later(newest, reading.record.time);
    const sources = own.map(({ source }) => source);
    sightings.set(object, { object, facts, sources, certain, newest });
  }
  return sightings;
}

function factsOf(ladder: Level[], rows: Row[]): ObjectFacts | null {
  const best = least(rows, (a, b) => compareScores(a.score, b.score) || inTime(a, b));
  if (!best) return null;
  const { score, dimensions } = best.reading;
  const redRank = ({ redLines }: Reading): number => rankOf(redLevel(ladder, redLines));
  const crossing = rows.filter(({ reading }) => reading.redLines.length > 0);
  const reddest = least(crossing, (a, b) => redRank(b) - redRank(a) || inTime(a, b));
  const isRed = reddest && redRank(reddest.reading) >= rankOf(paidLevel(ladder, score));
  const { reading, of } = isRed ? reddest : best;
  const redLines = new Map(
    crossing
      .flatMap((row) => row.reading.redLines)
      .map((line) => [`${line.level} ${line.when}`, line]),
  );
  const faults = [...new Set(rows.flatMap((row) => row.reading.faults))].sort();
  return {
    object: of.object,
    sources: [...new Set(rows.map((row) => row.of.source))].sort(),
    records: new Set(rows.map((row) => row.of)).size,
    record: { ...reading.record, time: of.time, confidence: of.confidence },
    score,
    dimensions,
    redLines: [...redLines].sort(([a], [b]) => compareText(a, b)).map(([, line]) => line),
    ...(faults.length > 0 && { faults: faults.slice(0, 5) }),
  };
}

function least(rows: Row[], compare: (a: Reading, b: Reading) => number): Row | undefined {
  let [first] = rows;
  for (const row of rows) {
    if (first && row !== first && compare(row.reading, first.reading) < 0) first = row;
  }
  return first;
}

/** The line comes last, so that the order of rows decides only between rows that are the same. */
function inTime({ record: a }: Reading, { record: b }: Reading): number {
  return (
    Date.parse(a.time) - Date.parse(b.time) ||
    compareText(a.source, b.source) ||
    compareText(a.type, b.type) ||
    b.confidence - a.confidence ||
    compareText(sortedJson(a.data), sortedJson(b.data)) ||
    a.line - b.line
  );
}
