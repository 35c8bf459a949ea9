import type { Shortfall } from '../protocol/budget';
import { MEMBER_SCOPE } from '../protocol/member-names';
import type { Delivery, Report, TurnReport, Working } from './delivery';
import {
  afterReview,
  afterVerification,
  end,
  goTo,
  handOver,
  judge,
  repair,
  writerOf,
} from './delivery-rounds';
import { nextFor } from './team';

type Reviewing = Extract<Working, { step: 'review' }>;

/** What comes next, given what came of the last step. */
export function advance(delivery: Delivery, report: Report): Delivery {
  const { next } = delivery;
  switch (report.kind) {
    case 'team':
      return { ...delivery, turns: report.team.turns, next: nextFor(report.team) };
    case 'turn': {
      const counted = { ...delivery, turns: delivery.turns + 1 };
      if (next.step === 'review') return afterReviewersTurn(counted, next, report);
      const after = { ...counted, work: report.work };
      if (!delivery.terms.mayCommit) return afterWritersTurn(after, report);
      return goTo(after, { step: 'commits', turn: report });
    }
    case 'settled':
      return next.step === 'commits' ? afterCommits(delivery, next.turn, report.untold) : delivery;
    case 'verified':
      return afterVerification(delivery, report.failure);
    case 'exhausted': {
      const spends = next.step === 'verify' || next.step === 'review';
      return afterShortfall(delivery, report.shortfall, spends ? next : { step: 'turn' });
    }
    case 'held':
      return delivery;
    case 'granted': {
      const isWider = next.step === 'budget' && next.shortfall.scope;
      const retried = isWider && { retries: delivery.retries + 1 };
      return 'resume' in next ? { ...delivery, ...retried, next: next.resume } : delivery;
    }
    case 'revise':
      return { ...delivery, repairsLeft: delivery.terms.repairs, next: { step: 'turn' } };
    case 'closed':
      return end(delivery, null);
  }
}

/** An agent that answered before it knew how its plans ended gets to answer again. */
function afterCommits(delivery: Delivery, turn: TurnReport, untold: boolean): Delivery {
  const answered = turn.status === 'completed' || turn.status === 'cannot_proceed';
  return untold && answered ? goTo(delivery, { step: 'turn' }) : afterWritersTurn(delivery, turn);
}

function afterWritersTurn(delivery: Delivery, report: TurnReport): Delivery {
  const { status, problem, shortfall } = report;
  const agent = writerOf(delivery);
  if (shortfall) return afterShortfall(delivery, shortfall, { step: 'turn' });
  switch (status) {
    case 'completed':
      return problem ? repair(delivery, `its files were refused. ${problem}`) : judge(delivery);
    case 'paused':
      return goTo(delivery, { step: 'turn' });
    case 'needs_input':
      if (delivery.terms.unattended) {
        const reason = `${agent} asked a question, and this Goal takes none.`;
        return end(delivery, { outcome: 'abstained', reason });
      }
      return goTo(delivery, { step: 'question', turn: delivery.turns, resume: { step: 'turn' } });
    case 'cannot_proceed':
      return handOver(delivery, {
        outcome: 'abstained',
        reason: `${agent} says that it cannot proceed: ${problem}`,
      });
    case 'cancelled':
      return end(delivery, { outcome: 'cancelled', reason: `${agent}'s turn was stopped.` });
    case 'exhausted':
    case 'failed':
      return handOver(delivery, { outcome: 'failed', reason: `${agent} failed. ${problem}` });
  }
}

function afterReviewersTurn(delivery: Delivery, review: Reviewing, report: TurnReport): Delivery {
  if (report.shortfall) return afterShortfall(delivery, report.shortfall, review);
  switch (report.status) {
    case 'paused':
      return delivery;
    case 'needs_input':
      return goTo(delivery, { step: 'question', turn: delivery.turns, resume: review });
    case 'cancelled': {
      const reason = `${review.reviewer}'s turn was stopped.`;
      return end(delivery, { outcome: 'cancelled', reason });
    }
    case 'completed':
    case 'cannot_proceed':
    case 'exhausted':
    case 'failed':
      return afterReview(delivery, review.work, report.verdict);
  }
}

/** An agent that has spent its share makes way. Any other budget asks a person. */
function afterShortfall(delivery: Delivery, shortfall: Shortfall, resume: Working): Delivery {
  if (delivery.terms.unattended) {
    const reason = shortfall.scope?.text ?? 'Its budget did not cover an answer.';
    return end(delivery, { outcome: 'failed', reason });
  }
  if (shortfall.scope?.name !== MEMBER_SCOPE) {
    return goTo(delivery, { step: 'budget', shortfall, resume });
  }
  if (resume.step === 'review') return afterReview(delivery, resume.work);
  const reason = `${shortfall.scope.text} No agent is left to take over.`;
  return handOver(delivery, { outcome: 'failed', reason });
}
