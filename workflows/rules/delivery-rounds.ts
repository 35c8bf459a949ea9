import type { Ending } from '../protocol/goal';
import type { Delivery, Next, Work } from './delivery';
import { teamOf } from './team';

// What becomes of the writer's work: verification, review, repair, and the next agent.

/** An unchanged tree ends the rounds at once: another one would only cost more. */
export function judge(delivery: Delivery): Delivery {
  const { work, baseFailure, lastFailure, disputed } = delivery;
  const agent = writerOf(delivery);
  if (disputed && (!work || work.tree === disputed.tree)) return offer(delivery, disputed);
  if (!work && !baseFailure) {
    return end(delivery, { outcome: 'unchanged', reason: `${agent} changed nothing.` });
  }
  if (!work) {
    const reason = `${agent} changed nothing, and ${baseFailure}.`;
    return handOver(delivery, { outcome: 'failed', reason });
  }
  if (work.tree === lastFailure?.tree) {
    const reason = `${agent} made no further change, and ${lastFailure.summary}.`;
    return handOver(delivery, { outcome: 'failed', reason });
  }
  return goTo(delivery, { step: 'verify' });
}

export function afterVerification(delivery: Delivery, failure: string | null): Delivery {
  const { work, terms, turns } = delivery;
  if (!work) {
    const next: Next = terms.members?.length
      ? { step: 'team', team: teamOf(terms.members, turns) }
      : { step: 'turn' };
    return { ...delivery, baseFailure: failure, next };
  }
  if (!failure) return afterPass(delivery, work);
  return repair({ ...delivery, lastFailure: { tree: work.tree, summary: failure } }, `${failure}.`);
}

export function afterPass(delivery: Delivery, work: Work): Delivery {
  const { reviewer } = delivery.terms;
  if (!reviewer || delivery.reviewed.includes(work.tree)) return offer(delivery, work);
  return goTo(delivery, { step: 'review', reviewer, work });
}

/** With no verdict, the work is offered unreviewed. */
export function afterReview(delivery: Delivery, work: Work, verdict?: 'pass' | 'fail'): Delivery {
  if (!verdict) return offer(delivery, work);
  const reviewed = { ...delivery, reviewed: [...delivery.reviewed, work.tree] };
  if (verdict === 'pass') return offer(reviewed, work);
  return repair({ ...reviewed, disputed: work }, 'the review failed.');
}

export function repair(delivery: Delivery, failure: string): Delivery {
  if (delivery.repairsLeft > 0) {
    return { ...delivery, repairsLeft: delivery.repairsLeft - 1, next: { step: 'turn' } };
  }
  const reason = `${writerOf(delivery)} has no repair round left, and ${failure}`;
  return handOver(delivery, { outcome: 'failed', reason });
}

/**
 * The next agent takes over the work as it stands. With none left, this is the ending. But a
 * reviewer's word is only a word: work that passed its checks is for people to turn down.
 */
export function handOver(delivery: Delivery, ending: Ending): Delivery {
  if (delivery.disputed) return offer(delivery, delivery.disputed);
  const agentIndex = delivery.agentIndex + 1;
  if (agentIndex >= delivery.terms.agents.length) return end(delivery, ending);
  return { ...delivery, agentIndex, repairsLeft: delivery.terms.repairs, next: { step: 'turn' } };
}

function offer(delivery: Delivery, work: Work): Delivery {
  return { ...delivery, work, disputed: null, next: { step: 'adopt', artifact: work.artifact } };
}

export function end(delivery: Delivery, ending: Ending | null): Delivery {
  return goTo(delivery, { step: 'end', ending });
}

export function goTo(delivery: Delivery, next: Next): Delivery {
  return { ...delivery, next };
}

export function writerOf(delivery: Delivery): string {
  return delivery.terms.agents[delivery.agentIndex] ?? 'The agent';
}
