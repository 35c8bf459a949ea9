import { showCertificate } from '@countersign/activities/certification/show-certification';
import { CertificateView } from '@countersign/workflows/protocol/certification';
import { DEFAULT_PROJECT, Name } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const agentCertificate = signedIn
  .input(z.object({ name: Name, project: Name.default(DEFAULT_PROJECT) }))
  .output(CertificateView)
  .query(({ ctx, input }) => showCertificate(ctx, input));
