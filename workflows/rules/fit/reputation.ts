import type { Receipt } from '../../protocol/receipt';
import type { ReputationEvent } from '../../protocol/reputation';
import { sumOf } from './tally';
import { type Judged, laterWordOf, type Verdict, wordOfPeople, writersIn } from './verdicts';
import { membersIn, proposersIn, reviewersIn } from './verdicts-of-others';

/**
 * What a Goal's Receipts say of its agents, oldest first. A follow-up judges the same work again,
 * so its events take the place of the earlier ones. Work that was taken back stays taken back.
 */
export function reputationFrom([first, ...followUps]: Receipt[]): ReputationEvent[] {
  if (!first) return [];
  let events = judge(first, wordOfPeople(first)).map((each) => eventOf(first, first, each));
  for (const followUp of followUps) {
    const word = laterWordOf(followUp);
    if (!word) continue;
    const later = judge(first, word)
      .filter(({ ofResult }) => ofResult)
      .map((each) => eventOf(first, followUp, each));
    const isReplaced = ({ agent, role }: ReputationEvent): boolean =>
      later.some((event) => event.agent === agent && event.role === role);
    events = [
      ...events.map((old) => (isReplaced(old) ? { ...old, stands: false } : old)),
      ...later,
    ];
    if (!word.positive) break;
  }
  return events;
}

function judge(receipt: Receipt, word: Verdict | null): Judged[] {
  const writers = writersIn(receipt, word);
  const result = writers.find(({ ofResult }) => ofResult);
  return [
    ...writers,
    ...membersIn(receipt, result),
    ...reviewersIn(receipt, word),
    ...proposersIn(receipt),
  ];
}

function eventOf(first: Receipt, source: Receipt, judged: Judged): ReputationEvent {
  const { agent, role, positive, level, cause, after, turns } = judged;
  const defined = role === 'team' ? undefined : first.agents.find(({ name }) => name === agent);
  const costs = first.costs?.filter(({ turn }) => turns.some(({ number }) => number === turn));
  const metered = costs !== undefined && turns.every((turn) => turn.metered);
  return {
    version: 1,
    receipt: source.number,
    goal: first.goal.id,
    project: first.goal.project,
    domain: first.goal.domain,
    agent,
    role,
    definition: defined?.digest ?? null,
    adapter: defined?.adapter ?? null,
    model: defined?.model ?? null,
    program: (defined && turns.findLast(({ program }) => program)?.program) ?? null,
    positive,
    level,
    cause,
    after,
    microUsd: metered ? sumOf(costs, ({ microUsd }) => microUsd) : null,
    stands: true,
    at: source.closedAt,
  };
}
