import { answers } from '@countersign/activities/monitoring/answers';
import type { Database } from '@countersign/prisma/client';
import { stopping } from './stopping';

/** The first worker to start makes the installation. */
export async function readiness(db: Database): Promise<Record<string, boolean>> {
  const database = await answers(db.installation.findFirstOrThrow());
  return { database, accepting: !stopping.signal.aborted };
}
