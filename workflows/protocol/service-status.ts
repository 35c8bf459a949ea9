import { z } from 'zod';
import { Count, Timestamp } from './primitives';

/** How the service is, as far as its database can tell. */
export const ServiceStatus = z.object({
  /** Those that are connected to the database. */
  workers: Count,
  /** Submissions, votes and the like that are stored, and that a worker failed to hand to Temporal. */
  undelivered: Count,
  /** When a worker last signed the ledger's heads. */
  checkpointAt: Timestamp.nullable(),
  /** These three count only in the projects that the caller administers. */
  running: Count,
  open: Count,
  stranded: Count,
});
export type ServiceStatus = z.infer<typeof ServiceStatus>;
