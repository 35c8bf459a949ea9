import { type AuditReport, ExportRecord } from '@countersign/workflows/protocol/audit';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { z } from 'zod';
import { parseJson } from '../ledger/verify-receipt';
import { hasDigest } from './check-chains';
import { type Examination, examine, type Trusted } from './examination';
import { createFindings, type Findings } from './findings';

const Line = z.looseObject({ line: z.int(), checksum: z.string() });

/** Checks an export as it is read. It needs no service, and never holds the whole file. */
export async function verifyExport(
  lines: AsyncIterable<string> | Iterable<string>,
  trusted: Trusted,
): Promise<AuditReport> {
  const findings = createFindings();
  let examination: Examination | undefined;
  let last: ExportRecord['record'] | undefined;
  for await (const record of recordsIn(lines, findings)) {
    if (last === 'end') findings.fail('file', 'The file goes on after its end.');
    last = record.record;
    if (record.record === 'start') {
      const source = { publicPem: record.publicKey, complete: record.complete };
      examination ??= examine(source, trusted, findings);
    }
    if (record.record === 'row') examination?.row(record);
    if (record.record === 'receipt') {
      examination?.receipt(record.number, JSON.stringify(record.envelope ?? null));
    }
  }
  if (!last) {
    throw new CountersignError(
      'invalid',
      'This is not an audit export in JSON Lines, one record to a line; a CSV cannot be verified. Make one with: countersign audit export',
    );
  }
  if (last !== 'end') findings.fail('file', 'The file was cut off: its last line is missing.');
  examination?.noteUnsigned();
  if (examination) return examination.finish();
  findings.fail('file', 'The first line is missing or damaged, so nothing else was checked.');
  const counts = { rows: 0, chains: 0, receipts: 0 };
  return findings.report({ keyId: null, counts, checkpoint: null });
}

async function* recordsIn(
  lines: AsyncIterable<string> | Iterable<string>,
  findings: Findings,
): AsyncGenerator<ExportRecord> {
  findings.ran('file');
  let [place, expected] = [0, 1];
  for await (const text of lines) {
    place += 1;
    // Under --json, the same lines stand between brackets, with commas.
    const json = text.trim().replace(/^[[\]]$|,$/, '');
    if (json === '') continue;
    const fail = (problem: string): void => findings.fail('file', `Line ${place} ${problem}.`);
    const parsed = Line.safeParse(parseJson(json)).data;
    const record = ExportRecord.safeParse(parsed).data;
    if (!parsed || !record) {
      fail('is damaged: it is no record of an export');
      expected += 1;
      continue;
    }
    const { checksum, ...summed } = parsed;
    if (!hasDigest(summed, checksum)) fail('was changed: it does not match its checksum');
    if (parsed.line !== expected) {
      fail(
        `holds record ${parsed.line} where ${expected} should be: lines were removed, added or reordered`,
      );
    }
    expected = parsed.line + 1;
    yield record;
  }
}
