import { listSuggestions } from '@countersign/activities/improvement/list-suggestions';
import { SuggestionFilter, SuggestionView } from '@countersign/workflows/protocol/suggestion';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const suggestionList = signedIn
  .input(SuggestionFilter)
  .output(z.object({ suggestions: z.array(SuggestionView) }))
  .query(async ({ ctx, input }) => ({ suggestions: await listSuggestions(ctx, input) }));
