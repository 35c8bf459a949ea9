import type { Transaction } from '@countersign/prisma/client';
import type { TurnReport } from '@countersign/workflows/rules/delivery';
import { artifactIn, eventsOf } from '@countersign/workflows/rules/story';
import { readStory } from '../ledger/chain';

/** How a turn ended, for the workflow; `null` if it has not. */
export async function readReport(
  db: Transaction,
  { goalId, number }: { goalId: string; number: number },
): Promise<TurnReport | null> {
  const story = await readStory(db, goalId, ['artifact.published', 'turn.ended']);
  const ended = eventsOf(story, 'turn.ended').find(({ content }) => content.number === number);
  if (!ended) return null;
  const { status, artifact, answer, problem, shortfall } = ended.content;
  const work = artifactIn(story, artifact);
  return {
    kind: 'turn',
    status,
    work: work && { artifact: work.digest, tree: work.tree },
    problem: answer?.kind === 'cannotProceed' ? answer.reason : problem,
    shortfall,
    ...(answer?.kind === 'review' && { verdict: answer.verdict }),
  };
}
