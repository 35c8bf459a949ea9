import type { AuditFilter, AuditPage } from '@countersign/workflows/protocol/audit';
import type { Caller } from '../people/actor';
import { type Batch, readBatch, selectionFor } from './read-rows';

/** Past this many, a page is answered short, and the next one goes on from there. */
const mostBatches = 20;

/** A page of the trail, newest first. `before` is the `next` of the page before. */
export async function listTrail(
  { db, actor }: Caller,
  { before, limit, ...filter }: AuditFilter & { before?: number; limit: number },
): Promise<AuditPage> {
  const selection = selectionFor(actor, filter);
  const found: Batch['rows'] = [];
  let next = before ?? null;
  for (let batches = 0; batches < mostBatches && found.length <= limit; batches += 1) {
    const through = next === null ? undefined : next - 1;
    const { rows, reached } = await readBatch(db, selection, {
      after: 0,
      through,
      newestFirst: true,
    });
    found.push(...rows);
    next = reached;
    if (next === null) break;
  }
  const page = found.slice(0, limit);
  if (found.length > limit) next = page.at(-1)?.position ?? null;
  return { rows: page.map(({ row }) => row), next };
}
