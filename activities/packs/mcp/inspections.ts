import type { Database } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { Pack, Pinned } from '@countersign/workflows/protocol/pack';
import { Digest, Version } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { LONGEST_ERRAND_MS, sendErrand } from '../../service/errands';

export const Inspection = z.object({
  version: Version,
  pack: Pack,
  /** The signed version in force. */
  previous: Digest.nullable(),
  dryRun: z.boolean(),
});
export type Inspection = z.infer<typeof Inspection>;

export type Inspect = (request: Inspection) => Promise<Pinned>;

const Finding = z.union([
  z.object({ pinned: Pinned }),
  z.object({ code: z.enum(['invalid', 'refused', 'unavailable']), message: z.string() }),
]);
export type Finding = z.infer<typeof Finding>;

const patience = { unclaimedMs: 30_000, longestMs: LONGEST_ERRAND_MS };

/** The console has neither the secrets nor the key, and starts no program: a worker does this. */
export async function askWorker(db: Database, request: Inspection): Promise<Pinned> {
  const reply = await sendErrand(db, 'pack', request, patience);
  if ('answer' in reply) {
    const finding = Finding.parse(reply.answer);
    if ('pinned' in finding) return finding.pinned;
    throw new CountersignError(finding.code, finding.message);
  }
  throw new CountersignError(
    'unavailable',
    `Nothing was changed. No worker listed the tools of the pack "${request.pack.name}" in time. See whether one runs with \`countersign status\`, and apply it again.`,
  );
}
