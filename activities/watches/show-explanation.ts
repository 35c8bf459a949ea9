import type { Transaction } from '@countersign/prisma/client';
import { RoundState } from '@countersign/workflows/protocol/round-ledgers';
import { Watch } from '@countersign/workflows/protocol/watch';
import type { Explanation } from '@countersign/workflows/protocol/watch-views';
import { excerpt } from '@countersign/workflows/rules/checks';
import { eventsOf } from '@countersign/workflows/rules/story';
import { findGoal } from '../goals/lock-goal';
import { getObject } from '../ledger/blobs';
import { readStory } from '../ledger/chain';
import { describePause, pauseOfGoal, readPauses } from '../pause/paused';
import type { RoundRow } from './rounds/round-state';

const LONGEST_EXPLANATION = 4000;

/** It is read from the Goal's own story, so no ledger of the Watch holds a model's word. */
export async function showExplanation(db: Transaction, row: RoundRow): Promise<Explanation | null> {
  const { explanation, definition } = RoundState.parse(row.state);
  const agent = explanation && (await getObject(db, definition, Watch)).explain?.agent;
  if (!agent) return null;
  if ('why' in explanation) return { status: 'none', agent, goal: null, why: explanation.why };

  const goal = await findGoal(db, explanation.goal);
  const about = { agent, goal: goal.id };
  const turns = eventsOf(await readStory(db, goal.id, ['turn.ended']), 'turn.ended');
  const answer = turns.at(-1)?.content.answer;
  const text = answer?.kind === 'done' && excerpt(answer.summary.trim(), LONGEST_EXPLANATION);
  if (text) return { status: 'given', basis: 'inference', ...about, text };
  if (goal.status === 'closed') {
    const why = answer?.kind === 'done' ? `${agent} answered with no summary.` : goal.reason;
    return { status: 'none', ...about, why: why ?? 'Its Goal ended with no answer.' };
  }
  const pause = await pauseOfGoal(db, goal, await readPauses(db));
  const waits =
    goal.status === 'waiting' ? 'Its Goal waits at a gate.' : `${agent} has been asked.`;
  return { status: 'pending', ...about, why: pause ? describePause(pause) : waits };
}
