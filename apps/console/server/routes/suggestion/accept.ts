import { acceptSuggestion } from '@countersign/activities/improvement/answer-suggestion';
import { Id, Name } from '@countersign/workflows/protocol/primitives';
import { SuggestionView } from '@countersign/workflows/protocol/suggestion';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const suggestionAccept = signedIn
  .input(
    z.object({ id: Id, agent: Name.optional().describe('For a tool: the agent that drafts it') }),
  )
  .output(SuggestionView)
  .mutation(({ ctx, input }) => acceptSuggestion(ctx, input));
