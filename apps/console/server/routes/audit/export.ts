import { exportTrail } from '@countersign/activities/audit/export-trail';
import { AuditFilter, ExportFormat, ExportPiece } from '@countersign/workflows/protocol/audit';
import { z } from 'zod';
import { signedIn } from '../../trpc';

const Query = AuditFilter.extend({
  format: ExportFormat.default('jsonl'),
  cursor: z.string().max(500).optional().describe('The `next` of the piece before'),
});

export const auditExport = signedIn
  .input(Query.prefault({}))
  .output(ExportPiece)
  .query(({ ctx, input }) => exportTrail(ctx, input));
