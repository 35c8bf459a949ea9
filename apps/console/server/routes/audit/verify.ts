import { verifyLive } from '@countersign/activities/audit/verify-live';
import { AuditReport } from '@countersign/workflows/protocol/audit';
import { Digest } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

const Trusted = z.object({
  key: z.string().max(2000).optional().describe('Your own copy of the public key, as PEM'),
  checkpoint: Digest.optional().describe('The digest of a checkpoint that must still be there'),
});

export const auditVerify = signedIn
  .input(Trusted.prefault({}))
  .output(AuditReport)
  .query(({ ctx, input }) => verifyLive(ctx, input));
