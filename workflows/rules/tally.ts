import type { GateKind, Verb } from '../protocol/gate';
import { Ask } from '../protocol/verdict';
import { seat, shortAsks } from './matching';

/** With no rule that matches, one approver is asked. */
export const defaultAsk: Ask = Ask.parse({ rule: 'default', ruleVersion: 1, quorum: 1 });

export const verbsOf: Record<GateKind, Verb[]> = {
  select: ['approve', 'revise', 'reject'],
  adopt: ['approve', 'revise', 'reject'],
  action: ['approve', 'reject'],
  unknown: ['approve', 'reject'],
  budget: ['approve', 'reject'],
  question: ['answer', 'reject'],
  submit: ['approve', 'reject'],
  change: ['approve', 'reject'],
};

/** These two send their comment to the agent, so they mean nothing without one. */
export function needsComment(verb: Verb): boolean {
  return verb === 'revise' || verb === 'answer';
}

/** One person's vote, with the positions of the asks that it can count for. */
export interface Counted {
  verb: Verb;
  choice?: string;
  asks: number[];
}

/**
 * One vote against closes a gate. Approval needs every ask met, each by different people, who all
 * made the same choice.
 */
export function tally(
  asks: Ask[],
  votes: Counted[],
): 'open' | 'approved' | 'answered' | 'rejected' | 'revised' {
  const cast = (verb: Verb): boolean =>
    votes.some((vote) => vote.verb === verb && vote.asks.length > 0);
  if (cast('reject')) return 'rejected';
  if (cast('revise')) return 'revised';
  if (asks.length === 0 || unmetAsks(asks, leadingCamp(asks, votes)).length > 0) return 'open';
  return cast('answer') ? 'answered' : 'approved';
}

/** The votes by their choice. A gate with no options, or with no votes, has one camp. */
export function campsOf<Cast extends Counted>(votes: Cast[]): Cast[][] {
  const choices = [...new Set(votes.map(({ choice }) => choice))];
  if (choices.length === 0) return [[]];
  return choices.map((choice) => votes.filter((vote) => vote.choice === choice));
}

/** The camp that is nearest to its quorum. */
export function leadingCamp<Cast extends Counted>(asks: Ask[], votes: Cast[]): Cast[] {
  const quorums = asks.map((ask) => ask.quorum);
  const seats = (camp: Cast[]): number =>
    seat(
      quorums,
      camp.map((vote) => vote.asks),
    ).flat().length;
  return campsOf(votes).reduce((best, camp) => (seats(camp) > seats(best) ? camp : best));
}

/** The positions of the asks that another person's approval would help. */
export function unmetAsks(asks: Ask[], people: Pick<Counted, 'asks'>[]): number[] {
  return shortAsks(
    asks.map((ask) => ask.quorum),
    people.map((person) => person.asks),
  );
}
