import { showCertification } from '@countersign/activities/certification/show-certification';
import { startCertification } from '@countersign/activities/certification/start-certification';
import { CertificationView } from '@countersign/workflows/protocol/certification';
import { Duration } from '@countersign/workflows/protocol/duration';
import { DEFAULT_PROJECT, Name } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const agentCertify = signedIn
  .input(
    z.object({
      name: Name,
      project: Name.default(DEFAULT_PROJECT),
      usd: z.number().nonnegative().max(1000).optional(),
      time: Duration.optional(),
    }),
  )
  .output(CertificationView)
  .mutation(async ({ ctx, input }) => showCertification(ctx, await startCertification(ctx, input)));
