import type { Barrier, Challenge, Proposal, RoleClaim } from '../protocol/arena';
import type { GoalEvent } from '../protocol/ledger';
import type { Digest } from '../protocol/primitives';
import type { Answer, Turn } from '../protocol/turn';
import type { Standing } from './barrier-standing';
import { eventsOf, frozenIn, type Story } from './story';

type DigestOf = (value: object) => Digest;

interface Answered {
  turn: Turn;
  answer: Answer;
  last: Turn;
}

/**
 * What a barrier publishes when it closes. Answers go in the order of their own digests, which says
 * nothing of who finished first or of anyone's place in the roster.
 */
export function publicationAt(
  story: Story,
  barrier: Barrier,
  standings: Standing[],
  digestOf: DigestOf,
): GoalEvent[] {
  const answers = standings
    .flatMap(({ agent, answered: turn, last }) => {
      if (!turn?.answer || !last) return [];
      const rank = digestOf(turn.answer) + digestOf({ agent });
      return [{ turn, answer: turn.answer, last, rank }];
    })
    .sort((a, b) => (a.rank < b.rank ? -1 : 1));
  switch (barrier.kind) {
    case 'propose':
      return proposalsOf(story, barrier, answers).map((content) => ({
        type: 'proposal.published',
        content,
      }));
    case 'challenge':
      return challengesOf(barrier, answers).map((content) => ({
        type: 'challenge.published',
        content,
      }));
    case 'bid':
      return claimsOf(story, barrier, answers).map((content) => ({
        type: 'role.claimed',
        content,
      }));
  }
}

function proposalsOf(story: Story, { round }: Barrier, answers: Answered[]): Proposal[] {
  const earlier = eventsOf(story, 'proposal.published').length;
  const withTrials = frozenIn(story).content.submission.arena?.trial === true;
  return answers
    .flatMap(({ turn, answer, last }) => {
      if (answer.kind !== 'proposal') return [];
      const { kind, ...proposal } = answer;
      // Half a change is no trial.
      const trial = withTrials && last.status === 'completed' ? last.artifact : null;
      return [{ ...proposal, ...authorOf(turn, round), trial }];
    })
    .map((proposal, index) => ({ ...proposal, id: lettersOf(earlier + index) }));
}

/** A Challenge of a Proposal that was not assigned, such as the agent's own, is dropped. */
function challengesOf({ round, seats }: Barrier, answers: Answered[]): Challenge[] {
  return answers.flatMap(({ turn, answer }) => {
    if (answer.kind !== 'challenges') return [];
    const assigned = seats.find(({ agent }) => agent === turn.agent)?.proposals ?? [];
    return answer.challenges.flatMap((challenge) => {
      const proposal = idAmong(assigned, challenge.proposal);
      return proposal ? [{ ...challenge, ...authorOf(turn, round), proposal }] : [];
    });
  });
}

function claimsOf(story: Story, { round, seats }: Barrier, answers: Answered[]): RoleClaim[] {
  const ids = seats.flatMap(({ proposals }) => proposals);
  const { roster } = frozenIn(story).content;
  return answers.flatMap(({ turn, answer }) => {
    const agentVersion = roster.find(({ agent }) => agent.name === turn.agent)?.digest;
    if (answer.kind !== 'claims' || !agentVersion) return [];
    return answer.claims.map(({ proposal, ...claim }) => ({
      ...claim,
      ...authorOf(turn, round),
      agentVersion,
      proposal: proposal ? (idAmong(ids, proposal) ?? proposal) : null,
    }));
  });
}

function authorOf(
  { agent, number }: Turn,
  round: number,
): Pick<Proposal, 'version' | 'round' | 'agent' | 'turn'> {
  return { version: 1, round, agent, turn: number };
}

/** Models write `a` and `Proposal A` for `A`. */
function idAmong(ids: string[], written: string): string | undefined {
  const id = written.replace(/^proposal\s+/i, '').toUpperCase();
  return ids.find((each) => each === id);
}

/** A to Z, then AA, AB… */
export function lettersOf(index: number): string {
  const letter = String.fromCharCode(65 + (index % 26));
  return index < 26 ? letter : lettersOf(Math.floor(index / 26) - 1) + letter;
}
