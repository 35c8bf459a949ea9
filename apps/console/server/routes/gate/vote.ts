import { castVote } from '@countersign/activities/gates/cast-vote';
import { showGate } from '@countersign/activities/gates/show-gate';
import { Verb } from '@countersign/workflows/protocol/gate';
import { limits } from '@countersign/workflows/protocol/limits';
import { LineCommentDraft } from '@countersign/workflows/protocol/line-comment';
import { Id, Text } from '@countersign/workflows/protocol/primitives';
import { GateView } from '@countersign/workflows/protocol/views';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const gateVote = signedIn
  .input(
    z.object({
      id: Id,
      verb: Verb,
      digest: Text.max(200),
      choice: Text.max(200).optional(),
      comment: Text.max(limits.commentCharacters).default(''),
      lineComments: z.array(LineCommentDraft).max(limits.lineComments).optional(),
    }),
  )
  .output(GateView)
  .mutation(async ({ ctx, input }) => {
    await castVote(ctx, input);
    return showGate(ctx, input.id);
  });
