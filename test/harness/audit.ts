import { exportTrail } from '@countersign/activities/audit/export-trail';
import type { Caller } from '@countersign/activities/people/actor';

export async function exportedLines(caller: Caller, filter = {}): Promise<string[]> {
  let [text, cursor] = ['', undefined];
  do {
    const piece = await exportTrail(caller, { format: 'jsonl', ...filter, cursor });
    [text, cursor] = [text + piece.text, piece.next];
  } while (cursor);
  return text.trimEnd().split('\n');
}

export const problemsIn = (report) => report.checks.flatMap(({ problems }) => problems).join('\n');
