import { showCertification } from '@countersign/activities/certification/show-certification';
import { CertificationView } from '@countersign/workflows/protocol/certification';
import { Id } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const agentCertification = signedIn
  .input(z.object({ id: Id }))
  .output(CertificationView)
  .query(({ ctx, input }) => showCertification(ctx, input.id));
