import { CountersignError } from '../../protocol/errors';
import type { Lineup, Placing, Shortlist } from '../../protocol/fit';
import type { Submission } from '../../protocol/goal';
import { takesPart } from '../duty';
import type { Role, Situation } from './field';
import { namedProposers, proposersFor, reviewerFor } from './seats';
import { writersFor } from './writers';

const AUTO = 'auto';

/** Whether Fit has anything to say about this Goal. */
export function needsShortlist({ agent, arena, reviewer }: Submission): boolean {
  return agent === undefined || arena !== undefined || reviewer === AUTO;
}

/** Chooses for each part that the Goal leaves open. Throws if one cannot be filled. */
export function shortlistOf(situation: Situation): Shortlist {
  const { submission, worthMicroUsd } = situation;
  const lineups =
    submission.reviewer === AUTO ? withReviewer(situation) : workersFor(situation, null);
  return { version: 1, domain: submission.domain, worthMicroUsd, lineups };
}

/** The Goal as if its author had named those that Fit chose. */
export function filledIn(
  submission: Submission,
  { lineups }: Pick<Shortlist, 'lineups'>,
): Submission {
  const chosen = (role: Role): string[] =>
    lineups.find((lineup) => lineup.role === role)?.chosen.map(({ agent }) => agent) ?? [];
  const [agent = submission.agent, ...fallback] = chosen('writer');
  const { arena } = submission;
  return {
    ...submission,
    agent,
    fallback: [...submission.fallback, ...fallback],
    arena: arena?.agents.length === 0 ? { ...arena, agents: chosen('proposer') } : arena,
    reviewer: chosen('reviewer')[0] ?? submission.reviewer,
  };
}

function workersFor(situation: Situation, keptToReview: string | null): Lineup[] {
  const { agent, arena, fallback, reviewer } = situation.submission;
  const taken = new Map<string, string>();
  if (reviewer && reviewer !== AUTO) taken.set(reviewer, 'The Goal names it as reviewer.');
  if (keptToReview) taken.set(keptToReview, 'It is kept back to review.');
  if (arena?.agents.length) return [namedProposers(situation, arena.agents)];
  if (arena) return [proposersFor(situation, taken)];
  for (const name of fallback) taken.set(name, 'The Goal names it as a fallback.');
  return agent === undefined ? [writersFor(situation, taken)] : [];
}

/** If Fit's own choices leave no certified agent to review, the last of them that can is kept back. */
function withReviewer(situation: Situation): Lineup[] {
  const { submission, candidates } = situation;
  const certified = candidates.flatMap(({ agent, certificate }) =>
    certificate.status === 'certified' ? [agent] : [],
  );
  const isCertified = ({ agent }: Placing): boolean => certified.some(({ name }) => name === agent);
  const mayReview = ({ agent }: Placing): boolean =>
    certified.some((each) => each.name === agent && takesPart(each, 'review'));
  const reviewed = (workers: Lineup[]): Lineup[] | null => {
    const { agent, arena, fallback } = filledIn(submission, { lineups: workers });
    const members = (submission.team ?? []).flatMap((part) => [part.agent, ...part.fallback]);
    const team = [agent ?? [], arena?.agents ?? [], fallback, members].flat();
    const reviewer = reviewerFor(
      situation,
      new Map(team.map((name) => [name, 'It has another part in this Goal.'])),
    );
    return reviewer && [...workers, reviewer];
  };
  const workers = workersFor(situation, null);
  const plain = reviewed(workers);
  if (plain?.at(-1)?.chosen.every(mayReview)) return plain;

  const ours = submission.arena?.agents.length ? [] : workers.flatMap(({ chosen }) => chosen);
  for (const { agent } of ours.toReversed().filter(mayReview)) {
    const without = orNull(() => workersFor(situation, agent));
    // A certified reviewer is not worth an uncertified writer.
    if (!without?.every(({ chosen }) => chosen.every(isCertified))) continue;
    const lineups = reviewed(without);
    if (lineups) return lineups;
  }
  if (plain) return plain;
  const message =
    '`reviewer: auto` found no agent that can review and takes no other part in this Goal. Apply another with `review` under `phases`, or name one: an example agent is used only when named.';
  throw new CountersignError('refused', message, { field: 'reviewer' });
}

function orNull<T>(attempt: () => T): T | null {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof CountersignError) return null;
    throw error;
  }
}
