import { Version } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';

// What the console and a worker say to each other about a webhook.

export const HookAddress = z.object({
  project: z.string(),
  kind: z.enum(['playbook', 'watch']),
  name: z.string(),
  /** One of a Watch's. */
  source: z.string().optional(),
});
export type HookAddress = z.infer<typeof HookAddress>;

/** The headers of each scheme by which a request claims to be signed. */
export const Claims = z.object({
  github: z.object({ signature: z.string(), delivery: z.string().nullable() }).optional(),
  standard: z.object({ signatures: z.string(), id: z.string(), timestamp: z.string() }).optional(),
});
export type Claims = z.infer<typeof Claims>;

export const HookEnvelope = z.object({ version: Version, address: HookAddress, claims: Claims });
export type HookEnvelope = z.infer<typeof HookEnvelope>;

/** The body of a 2xx answer. */
export const Taken = z.object({
  result: z.enum(['started', 'queued', 'skipped', 'ignored', 'pushed']),
  reason: z.string().nullable(),
  goal: z.string().nullable(),
});
export type Taken = z.infer<typeof Taken>;

const Refused = z.object({
  code: z.enum(['invalid', 'unauthenticated', 'not_found', 'too_large', 'too_many', 'unavailable']),
  message: z.string(),
});

export const HookAnswer = z.union([
  z.object({ version: Version, taken: Taken }),
  z.object({ version: Version, refused: Refused }),
]);
export type HookAnswer = z.infer<typeof HookAnswer>;

/** How long a request that no worker has seen is kept. It covers a restart or an upgrade. */
export const KEEP_UNSEEN_MS = 15 * 60_000;
