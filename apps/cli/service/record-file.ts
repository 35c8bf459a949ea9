import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import type { z } from 'zod';

/** A small JSON file of ours, or `null` if there is none. */
export function readRecord<Value>(path: string, schema: z.ZodType<Value>): Value | null {
  try {
    return schema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch (error) {
    if (error instanceof Error && 'code' in error && error.code === 'ENOENT') return null;
    throw new CountersignError(
      'refused',
      `Cannot read ${path}: ${messageOf(error)}\nCheck that COUNTERSIGN_HOME is a folder of ` +
        'yours, and that no newer Countersign has used it.',
      { cause: error },
    );
  }
}

/** Whole or not at all, even through a power cut, and for its owner's eyes only. */
export function writeRecord(path: string, value: object): void {
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600, flush: true });
  renameSync(draft, path);
}
