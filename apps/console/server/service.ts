import type { Secrets } from '@countersign/activities/secrets/secrets';
import { secretsOfService } from '@countersign/activities/secrets/service-secrets';
import { createLog, type Log } from '@countersign/activities/service/log';
import { readSettings } from '@countersign/activities/settings/read-settings';
import { type Database, openDatabase } from '@countersign/prisma/client';
import { z } from 'zod';
import { type Changes, followChanges } from './changes';

const Environment = z.object({
  DATABASE_URL: z.string().min(1),
  COUNTERSIGN_PUBLIC_URL: z.url().transform((url) => url.replace(/\/+$/, '')),
});

export interface Service {
  db: Database;
  /** Where the console is, unless the settings say otherwise. */
  startUrl: string;
  secrets: Secrets;
  changes: Changes;
  log: Log;
}

declare global {
  // Next loads this module once for each route. The process needs one pool and one listener.
  var countersignService: Service | undefined;
}

export function service(): Service {
  globalThis.countersignService ??= connect();
  return globalThis.countersignService;
}

export async function publicUrl(): Promise<string> {
  const { db, startUrl } = service();
  return (await readSettings(db)).publicUrl?.replace(/\/+$/, '') ?? startUrl;
}

function connect(): Service {
  const env = Environment.parse(process.env);
  const secrets = secretsOfService(process.env);
  return {
    db: openDatabase(env.DATABASE_URL),
    startUrl: env.COUNTERSIGN_PUBLIC_URL,
    secrets,
    changes: followChanges(env.DATABASE_URL),
    log: createLog('console', secrets),
  };
}
