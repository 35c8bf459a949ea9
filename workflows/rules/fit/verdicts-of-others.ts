import type { Receipt } from '../../protocol/receipt';
import {
  against,
  breakdownOf,
  isByPeople,
  type Judged,
  ofChecks,
  type Turn,
  type Verdict,
} from './verdicts';

/** Those who handed the writer a result share its verdict, and so does the team as a whole. */
export function membersIn(receipt: Receipt, writer: Judged | undefined): Judged[] {
  const helped = new Set(receipt.handoffs.map(({ agent }) => agent));
  const members = byAgent(receipt, ['assist']).flatMap(({ agent, turns, last }): Judged[] => {
    const verdict = helped.has(agent) ? writer : breakdownOf(receipt, last);
    return verdict
      ? [{ ...verdict, agent, role: 'member', after: [], turns, ofResult: helped.has(agent) }]
      : [];
  });
  if (!writer || helped.size === 0) return members;
  const agent = [writer.agent, ...[...helped].sort()].join(' + ');
  const turns = [
    ...writer.turns,
    ...members.flatMap((member) => (member.ofResult ? member.turns : [])),
  ];
  return [...members, { ...writer, agent, role: 'team', after: [], turns }];
}

/** A review is only a word. It counts once people have agreed or disagreed about the same work. */
export function reviewersIn(receipt: Receipt, word: Verdict | null): Judged[] {
  return byAgent(receipt, ['review']).flatMap(({ agent, turns, last }): Judged[] => {
    const about = { agent, role: 'reviewer' as const, after: [], turns };
    const review = receipt.reviews.findLast(
      (each) => each.agent === agent && each.artifact === receipt.artifact?.digest,
    );
    if (review && word) {
      const positive = (review.verdict === 'pass') === word.positive;
      const cause = positive ? 'upheld' : 'overruled';
      return [{ ...about, positive, level: word.level, cause, ofResult: true }];
    }
    const breakdown = review ? null : breakdownOf(receipt, last);
    return breakdown ? [{ ...about, ...breakdown, ofResult: false }] : [];
  });
}

/** By its latest Proposal: what its trial showed, or else whether people chose it. */
export function proposersIn(receipt: Receipt): Judged[] {
  const selection = receipt.decisions.findLast(({ kind }) => kind === 'select');
  const peopleChose = selection?.status === 'approved' && isByPeople(selection);
  return byAgent(receipt, ['propose', 'trial']).flatMap(({ agent, turns, last }): Judged[] => {
    const proposal = receipt.proposals.findLast((each) => each.agent === agent);
    const byPeople: Verdict | null = proposal?.selected
      ? { positive: true, level: 'accepted', cause: 'selected' }
      : against('passed_over');
    const verdict = proposal
      ? (ofChecks(receipt, proposal.trial) ?? (peopleChose ? byPeople : null))
      : (breakdownOf(receipt, last) ?? lateness(receipt, last));
    return verdict
      ? [{ ...verdict, agent, role: 'proposer', after: [], turns, ofResult: false }]
      : [];
  });
}

/** One that never got a worker, or whose worker died, was not slow. */
function lateness({ absent, faults }: Receipt, { agent, number, attempts }: Turn): Verdict | null {
  const wasLate = absent.some(
    (each) => each.agent === agent && each.barrier === 'propose' && each.cause === 'late',
  );
  const wasOurs =
    attempts === 0 || faults.some(({ turn, blame }) => turn === number && blame === 'system');
  return wasLate && !wasOurs ? against('delivered_nothing') : null;
}

function byAgent(
  receipt: Receipt,
  duties: Turn['duty']['kind'][],
): { agent: string; turns: Turn[]; last: Turn }[] {
  const all = receipt.turns.filter(({ duty }) => duties.includes(duty.kind));
  return [...new Map(all.map((turn) => [turn.agent, turn]))].map(([agent, last]) => ({
    agent,
    last,
    turns: all.filter((turn) => turn.agent === agent),
  }));
}
