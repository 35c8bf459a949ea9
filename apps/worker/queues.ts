import { readFile } from 'node:fs/promises';
import type { Foundations } from '@countersign/activities/service/dependencies';

export interface Queues {
  /** Every worker of this installation polls it. Installations may share a namespace. */
  shared: string;
  /** For Goals on a URL. Apart from `shared`, so that a slow remote never holds up a vote. */
  anyHost: string;
  /** For Goals on a local path: only the workers that use this data folder poll it. */
  host: string;
}

export async function findQueues({ db, home }: Foundations): Promise<Queues> {
  const installation = await db.installation.findFirstOrThrow();
  const hostId = (await readFile(home.hostId, 'utf8')).trim();
  const shared = `countersign/${installation.id}`;
  return { shared, anyHost: `${shared}/any`, host: `${shared}/${hostId}` };
}
