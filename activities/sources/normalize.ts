import type { JsonObject } from '@countersign/workflows/protocol/capability';
import type { Collected, Rejection, WatchRecord } from '@countersign/workflows/protocol/record';
import type { Source } from '@countersign/workflows/protocol/source';
import type { Watch } from '@countersign/workflows/protocol/watch';
import type { Outcome } from '@countersign/workflows/rules/watch/score';
import { type Flaw, quoted, rejectionOf } from './fault';
import { createRespeller, foldName, mappedNames, ruleNames } from './field-names';
import { createDateSpeller, type Dated } from './records/date-columns';
import { instantOf, timeOf, type Zone } from './records/instants';
import { type Field, mappingOf } from './records/mapping';
import { provenOrder } from './records/read-time';
import { createZone } from './records/zone';

const LONGEST_NAME = 500;

/** Holds each row to the record contract. Every row becomes a record or a rejection. */
export function normalize(
  watch: Watch,
  source: Source,
  collected: Collected,
): { records: WatchRecord[]; rejected: Rejection[] } {
  const zone = createZone(watch.timezone ?? 'UTC');
  const dataOf = createDataReader(watch, source, collected, zone);
  if (source.lookup) return { records: [], rejected: lookupRejections(collected, dataOf) };
  const mapping = mappingOf(source);
  const rows = collected.rows.map(({ data }) => data).map(createRespeller(mappedNames(source)));
  const times = timesOf(
    rows.map((row) => mapping.time?.(row)),
    source,
    collected,
    zone,
  );
  const [records, rejected]: [WatchRecord[], Rejection[]] = [[], [...collected.unreadable]];
  for (const [at, { line, data: written }] of collected.rows.entries()) {
    const row = rows[at] ?? written;
    const object = nameOf('object', mapping.object?.(row), '');
    const type = nameOf('type', mapping.type?.(row), source.name);
    const time = times[at] ?? collected.window.to;
    const confidence = confidenceOf(mapping.confidence?.(row));
    const { data, doubts } = dataOf(written);
    const reject = (flaw: Flaw): number =>
      rejected.push(rejectionOf(source.name, line, flaw, written));
    if (typeof object !== 'string') reject(object);
    else if (typeof type !== 'string') reject(type);
    else if (typeof time !== 'string') reject(time);
    else if (typeof confidence !== 'number') reject(confidence);
    else if (doubts[0]) reject(doubts[0].flaw);
    else records.push({ source: source.name, object, type, time, confidence, data, line });
  }
  return { records, rejected: rejected.sort((a, b) => a.line - b.line) };
}

function lookupRejections(
  { source, rows, unreadable }: Collected,
  dataOf: (row: JsonObject) => Dated,
): Rejection[] {
  const doubted = rows.flatMap(({ line, data }) => {
    const [doubt] = dataOf(data).doubts;
    return doubt ? rejectionOf(source, line, doubt.flaw, data) : [];
  });
  return [...unreadable, ...doubted].sort((a, b) => a.line - b.line);
}

/** A lookup's rows, with their fields spelled as the Watch's rules spell them. */
export function lookupRows(collected: Collected, watch?: Watch): JsonObject[] {
  const rows = collected.rows.map(({ data }) => data);
  const source = watch?.sources.find(({ name }) => name === collected.source);
  if (!watch || !source) return rows;
  const dataOf = createDataReader(watch, source, collected, createZone(watch.timezone ?? 'UTC'));
  return rows.map((row) => dataOf(row).data);
}

/** A row as the rules read it. A doubt counts only in a column that one of them reads. */
function createDataReader(
  watch: Watch,
  source: Source,
  { rows, table }: Collected,
  zone: Zone,
): (row: JsonObject) => Dated {
  const names = ruleNames(watch);
  const [respell, read] = [createRespeller(names), new Set(names.map(foldName))];
  const spellDates = createDateSpeller(source, table ? rows.map(({ data }) => data) : [], zone);
  return (row) => {
    const { data, doubts } = spellDates(row);
    return { data: respell(data), doubts: doubts.filter(({ column }) => read.has(column)) };
  };
}

/** All at once, since one row's 14/03/2026 tells how to read another's 04/03/2026. */
function timesOf(
  outcomes: (Outcome | undefined)[],
  source: Source,
  { table }: Collected,
  zone: Zone,
): (string | Flaw | undefined)[] {
  const order =
    source.dates ?? provenOrder(outcomes.map((each) => each && 'value' in each && each.value));
  return outcomes.map((outcome) => {
    if (!outcome) return undefined;
    if (!('value' in outcome)) return lacking('time', outcome);
    if (outcome.value === undefined) return undefined;
    const time = timeOf(outcome.value, order, table);
    return 'code' in time ? time : instantOf(time, zone);
  });
}

function nameOf(field: Field, outcome: Outcome | undefined, otherwise: string): string | Flaw {
  if (!outcome) return otherwise;
  if (!('value' in outcome)) return lacking(field, outcome);
  if (typeof outcome.value === 'object')
    return unfit(field, 'is a list or an object. Give text or a number');
  const name = String(outcome.value).replaceAll('\0', '').trim().toWellFormed().normalize('NFC');
  if (name === '') return lacking(field, { absent: 'it is blank' });
  return name.length > LONGEST_NAME
    ? unfit(field, `is longer than ${LONGEST_NAME} characters. Use a shorter field`)
    : name;
}

function confidenceOf(outcome: Outcome | undefined): number | Flaw {
  if (!outcome) return 1;
  if (!('value' in outcome)) return lacking('confidence', outcome);
  const value = typeof outcome.value === 'bigint' ? Number(outcome.value) : outcome.value;
  if (typeof value === 'number' && value >= 0 && value <= 1) return value;
  return unfit(
    'confidence',
    `is ${typeof value === 'object' ? 'a list or an object' : quoted(value)}. Give a number from 0 to 1`,
  );
}

function lacking(field: Field, outcome: Exclude<Outcome, { value: unknown }>): Flaw {
  if ('fault' in outcome) return unfit(field, `could not be evaluated: ${outcome.fault}`);
  const text = `It has no ${field}: ${outcome.absent}. Fill it in, or change \`record.${field}\`.`;
  return { code: `no_${field}`, text };
}

function unfit(field: Field, why: string): Flaw {
  return { code: `bad_${field}`, text: `\`record.${field}\` ${why}.` };
}
