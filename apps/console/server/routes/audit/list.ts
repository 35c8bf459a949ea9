import { listTrail } from '@countersign/activities/audit/list-trail';
import { AuditFilter, AuditPage } from '@countersign/workflows/protocol/audit';
import { z } from 'zod';
import { signedIn } from '../../trpc';

const Query = AuditFilter.extend({
  before: z.int32().positive().optional().describe('The `next` of the page before'),
  limit: z.int().min(1).max(200).default(50),
});

export const auditList = signedIn
  .input(Query.prefault({}))
  .output(AuditPage)
  .query(({ ctx, input }) => listTrail(ctx, input));
