import { exportDecisions } from '@countersign/activities/decisions/export-decisions';
import { ExportPiece } from '@countersign/workflows/protocol/audit';
import { DecisionFilter } from '@countersign/workflows/protocol/decision-views';
import { z } from 'zod';
import { signedIn } from '../../trpc';

const Query = DecisionFilter.extend({
  cursor: z.string().max(500).optional().describe('The `next` of the piece before'),
});

export const decisionExport = signedIn
  .input(Query.prefault({}))
  .output(ExportPiece)
  .query(({ ctx, input }) => exportDecisions(ctx, input));
