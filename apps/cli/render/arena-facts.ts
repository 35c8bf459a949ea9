import type { Submission } from '@countersign/workflows/protocol/goal';
import { exact, type Part } from './layout';

/** Who a Goal asks for, as rows for `facts`. */
export function arenaFacts({ arena, fallback, reviewer, risk }: Submission): Record<string, Part> {
  return {
    Arena:
      arena &&
      exact(arena.agents.join(', ') || "Fit's choice") + (arena.trial ? ', each with a trial' : ''),
    Fallback: arena && exact(fallback.join(', then ')),
    Reviewer: reviewer && exact(reviewer),
    Risk: risk !== 'low' && risk,
  };
}
