import { readFileSync } from 'node:fs';
import type { Timings } from '@countersign/activities/channels/post';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { z } from 'zod';

const Environment = z.object({
  DATABASE_URL: z.string().min(1),
  TEMPORAL_ADDRESS: z.string().min(1),
  TEMPORAL_NAMESPACE: z.string().min(1).default('default'),
  TEMPORAL_API_KEY: z.string().min(1).optional(),
  TEMPORAL_TLS: z.stringbool().optional(),
  TEMPORAL_TLS_SERVER_NAME: z.string().optional(),
  TEMPORAL_TLS_SERVER_CA_CERT_PATH: z.string().optional(),
  TEMPORAL_TLS_CLIENT_CERT_PATH: z.string().optional(),
  TEMPORAL_TLS_CLIENT_KEY_PATH: z.string().optional(),
  COUNTERSIGN_TURN_SLOTS: z.coerce.number().int().min(1).max(1000).default(4),
  COUNTERSIGN_SHUTDOWN_SECONDS: z.coerce.number().min(0).max(86_400).default(2),
  COUNTERSIGN_RECONCILE_SECONDS: z.coerce.number().positive().max(86_400).default(60),
  COUNTERSIGN_GITHUB_POLL_SECONDS: z.coerce.number().positive().max(86_400).default(60),
  COUNTERSIGN_PUBLIC_URL: z.url().default('http://127.0.0.1'),
  COUNTERSIGN_DELIVERY_RETRY_SECONDS: z.coerce.number().positive().max(3600).default(5),
  COUNTERSIGN_DELIVERY_GIVE_UP_SECONDS: z.coerce.number().positive().max(2_592_000).default(86_400),
  COUNTERSIGN_DELIVERY_TIMEOUT_SECONDS: z.coerce.number().positive().max(300).default(15),
});
type Environment = z.infer<typeof Environment>;

interface Tls {
  serverNameOverride?: string;
  serverRootCACertificate?: Buffer;
  clientCertPair?: { crt: Buffer; key: Buffer };
}

export interface Settings {
  databaseUrl: string;
  temporal: { address: string; apiKey?: string; tls: Tls | false };
  namespace: string;
  /** How many turns and verifications one queue runs at once. */
  turnSlots: number;
  /** How long work under way may go on once the worker is told to stop. */
  shutdownGraceMs: number;
  reconcileEveryMs: number;
  pollEveryMs: number;
  ownUrl: string;
  deliveryTimings: Timings;
}

export function readSettings(variables: NodeJS.ProcessEnv): Settings {
  const given = Object.entries(variables).filter(([, value]) => value !== '');
  const parsed = Environment.safeParse(Object.fromEntries(given));
  if (!parsed.success) {
    const problems = parsed.error.issues.map(
      (issue) => `${issue.path.join('.')}: ${issue.message}`,
    );
    throw new CountersignError('invalid', `Correct these variables. ${problems.join('; ')}`);
  }
  const env = parsed.data;
  return {
    databaseUrl: env.DATABASE_URL,
    temporal: { address: env.TEMPORAL_ADDRESS, apiKey: env.TEMPORAL_API_KEY, tls: tlsOf(env) },
    namespace: env.TEMPORAL_NAMESPACE,
    turnSlots: env.COUNTERSIGN_TURN_SLOTS,
    shutdownGraceMs: Math.ceil(env.COUNTERSIGN_SHUTDOWN_SECONDS * 1000),
    reconcileEveryMs: env.COUNTERSIGN_RECONCILE_SECONDS * 1000,
    pollEveryMs: env.COUNTERSIGN_GITHUB_POLL_SECONDS * 1000,
    ownUrl: env.COUNTERSIGN_PUBLIC_URL,
    deliveryTimings: {
      firstRetryMs: Math.ceil(env.COUNTERSIGN_DELIVERY_RETRY_SECONDS * 1000),
      giveUpAfterMs: Math.ceil(env.COUNTERSIGN_DELIVERY_GIVE_UP_SECONDS * 1000),
      timeoutMs: Math.ceil(env.COUNTERSIGN_DELIVERY_TIMEOUT_SECONDS * 1000),
    },
  };
}

/** As in Temporal's own tools, an API key or a certificate turns TLS on. */
function tlsOf(env: Environment): Tls | false {
  const read = (path?: string): Buffer | undefined => (path ? readFileSync(path) : undefined);
  const authority = read(env.TEMPORAL_TLS_SERVER_CA_CERT_PATH);
  const crt = read(env.TEMPORAL_TLS_CLIENT_CERT_PATH);
  const key = read(env.TEMPORAL_TLS_CLIENT_KEY_PATH);
  if (!(env.TEMPORAL_TLS ?? (env.TEMPORAL_API_KEY || authority || crt))) return false;
  return {
    serverNameOverride: env.TEMPORAL_TLS_SERVER_NAME,
    serverRootCACertificate: authority,
    clientCertPair: crt && key && { crt, key },
  };
}
