import { dismissSuggestion } from '@countersign/activities/improvement/answer-suggestion';
import { Id } from '@countersign/workflows/protocol/primitives';
import { SuggestionView } from '@countersign/workflows/protocol/suggestion';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const suggestionDismiss = signedIn
  .input(z.object({ id: Id }))
  .output(SuggestionView)
  .mutation(({ ctx, input }) => dismissSuggestion(ctx, input.id));
