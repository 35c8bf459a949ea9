import type { Database } from '@countersign/prisma/client';
import { Watch } from '@countersign/workflows/protocol/watch';
import { getObject } from '../ledger/blobs';
import { suggestParameters } from './suggest-parameter';
import { suggestTools } from './suggest-tool';

/** Turns the gaps that recur into suggestions. It changes no rule, and may be called again. */
export async function suggest(db: Database, watchId: string): Promise<void> {
  const row = await db.watch.findUnique({
    where: { id: watchId },
    select: { project: true, name: true },
  });
  const inForce =
    row &&
    (await db.definition.findUnique({ where: { project_kind_name: { ...row, kind: 'watch' } } }));
  if (!inForce) return;
  const subject = {
    watchId,
    watch: await getObject(db, inForce.digest, Watch),
    definition: inForce.digest,
  };
  await suggestParameters(db, subject);
  await suggestTools(db, subject);
}
