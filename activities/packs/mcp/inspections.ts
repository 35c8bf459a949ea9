import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '@countersign/prisma/client';
import { channels } from '@countersign/prisma/listen';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { Pack, Pinned } from '@countersign/workflows/protocol/pack';
import { Digest, Version } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';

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

const pollMs = 50;
const unclaimedMs = 30_000;
/** The CLI waits two minutes for an answer. */
export const longestInspectionMs = 110_000;

/** The console has neither the secrets nor the key, and starts no program: a worker does this. */
export async function askWorker(db: Database, request: Inspection): Promise<Pinned> {
  const where = { id: randomUUID() };
  const select = { answer: true, claimedAt: true };
  const began = Date.now();
  await db.packInspection.create({ data: { ...where, request: JSON.stringify(request) } });
  try {
    await db.$executeRaw`SELECT pg_notify(${channels.outbox}, '')`;
    for (let waitMs = unclaimedMs; Date.now() - began < waitMs; await sleep(pollMs)) {
      const row = await db.packInspection.findUnique({ where, select });
      if (row?.claimedAt) waitMs = longestInspectionMs;
      if (!row?.answer) continue;
      const finding = Finding.parse(JSON.parse(row.answer));
      if ('pinned' in finding) return finding.pinned;
      throw new CountersignError(finding.code, finding.message);
    }
  } finally {
    await db.packInspection.deleteMany({ where });
  }
  throw new CountersignError(
    'unavailable',
    `Nothing was changed. No worker listed the tools of the pack "${request.pack.name}" in time. See whether one runs with \`countersign status\`, and apply it again.`,
  );
}
