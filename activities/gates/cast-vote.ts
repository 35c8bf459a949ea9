import { isDeepStrictEqual } from 'node:util';
import type { GateRow, GoalRow } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Gate, Verb, Vote } from '@countersign/workflows/protocol/gate';
import type { LineCommentDraft } from '@countersign/workflows/protocol/line-comment';
import { whyNoAsk } from '@countersign/workflows/rules/approvers';
import type { Actor } from '@countersign/workflows/rules/rights';
import { needsComment, verbsOf } from '@countersign/workflows/rules/tally';
import { mustStop } from '../goals/stop-goal';
import { type Caller, findActor, requireRight } from '../people/actor';
import { readDecision, wakeGate } from './close-gate';
import { withGate } from './find-gate';
import { readLineComments } from './line-comments';
import { recordAtGate } from './record-at-gate';
import { settleGate, strikeVoidVotes } from './settle-gate';
import { hasVoted, readStanding, type Standing } from './standing';

export interface Ballot {
  id: string;
  verb: Verb;
  digest: string;
  choice?: string;
  comment: string;
  lineComments?: LineCommentDraft[];
}

const VOTED = 'You have voted on this gate already.';

/** One transaction, which needs no worker. The same vote sent twice counts once. */
export async function castVote({ db, actor }: Caller, ballot: Ballot): Promise<void> {
  const { id: gateId, verb } = ballot;
  const comment = ballot.comment.trim();
  const userId = actor.person.id;
  const after = await withGate(db, gateId, async (tx, row, goal) => {
    // Read before the gate is checked, so that a vote taken in time is also counted in time.
    const nowMs = Date.now();
    requireRight(actor, 'vote', row.project);
    const seen = await readStanding(tx, row);
    refuseBadBallot({ ...ballot, comment }, seen.gate);
    const choice = verb === 'approve' ? requireChoice(seen.gate, ballot.choice) : undefined;
    const lineComments = await readLineComments(tx, seen.gate, ballot.lineComments);
    const said = { verb, choice, comment, ...(lineComments && { lineComments }) };
    const closed = whyClosed(row, goal);
    const standing = closed ? seen : await strikeVoidVotes(tx, seen);
    const earlier = standing.votes.find((vote) => vote.by.id === userId);
    if (earlier && saysTheSame(earlier, said)) return row;
    if (closed || earlier) throw new CountersignError('conflict', closed ?? VOTED);
    // The caller's rights were read before the wait for the lock.
    const voter = await findActor(tx, userId);
    const unasked = voter ? whyNoAsk(voter, standing.panel) : 'Your account is disabled.';
    if (!voter || unasked) throw new CountersignError('forbidden', unasked ?? '');

    const { person } = voter;
    const castAt = new Date(nowMs);
    await tx.vote.create({
      data: { gateId, userId, ...said, groups: person.groups, castAt },
    });
    const settled = await settleGate(tx, row, nowMs, userId);
    if (settled.status !== 'open') await wakeGate(tx, row);
    else {
      const vote = { by: person, ...said, at: castAt.toISOString() };
      const content = { version: 1, gate: gateId, ...vote } as const;
      await recordAtGate(tx, row, crypto.randomUUID(), { type: 'vote.cast', content }, userId);
    }
    return settled;
  });
  await reportStaleChange(db, after);
}

function saysTheSame(earlier: Vote, later: Omit<Vote, 'by' | 'at'>): boolean {
  const parts = ['verb', 'choice', 'comment', 'lineComments'] as const;
  return parts.every((part) => isDeepStrictEqual(earlier[part], later[part]));
}

/** Call it after the commit, so that the gate of a change that cannot be made stays closed. */
export async function reportStaleChange(db: Caller['db'], row: GateRow): Promise<void> {
  const reason = row.status === 'cancelled' && (await readDecision(db, row))?.reason;
  if (reason) throw new CountersignError('conflict', reason);
}

/** Why the actor cannot vote on this gate now; `null` if they can. */
export function whyNoVote(actor: Actor, standing: Standing, goal: GoalRow | null): string | null {
  const closed = whyClosed(standing.row, goal);
  return closed ?? (hasVoted(standing, actor) ? VOTED : whyNoAsk(actor, standing.panel));
}

export function whyClosed(gate: GateRow, goal: GoalRow | null): string | null {
  const look = goal
    ? `See where the Goal stands with: countersign goal show ${goal.id}`
    : `See it with: countersign gate show ${gate.supersededBy ?? gate.id}`;
  if (gate.status === 'revised') {
    return `Changes were asked for at this gate, so a newer one replaces it. ${look}`;
  }
  if (gate.status === 'superseded') return `A newer change has superseded this one. ${look}`;
  if (gate.status !== 'open') return `This gate is closed: ${gate.status}. ${look}`;
  const isOver = gate.expiresAt <= new Date() || (goal !== null && mustStop(goal));
  return isOver ? `This gate has expired. ${look}` : null;
}

export function requireDigest({ id, digest }: Gate, named: string): void {
  if (named === digest) return;
  throw new CountersignError(
    'conflict',
    `That digest is not what the gate ${id} asks about, so the vote was not counted. ` +
      `Look at what it asks now with: countersign gate show ${id}`,
  );
}

/** An approval names one of the gate's options, unless it has none or only one. Answers which. */
export function requireChoice(
  { id, options }: Gate,
  choice: string | undefined,
): string | undefined {
  if (options.length === 0) {
    if (choice === undefined) return undefined;
    throw new CountersignError('invalid', `The gate ${id} has no options. Leave the choice out.`);
  }
  if (choice === undefined && options.length === 1) return options[0]?.id;
  if (options.some((option) => option.id === choice)) return choice;
  const problem = choice === undefined ? 'needs a choice' : `has no option "${choice}"`;
  const offered = options.map((option) => `\n  ${option.id}: ${option.label}`).join('');
  throw new CountersignError('invalid', `The gate ${id} ${problem}. Choose one of:${offered}`);
}

function refuseBadBallot(
  { verb, digest, choice, comment, lineComments }: Ballot,
  gate: Gate,
): void {
  requireDigest(gate, digest);
  const { kind } = gate.request;
  if (!verbsOf[kind].includes(verb)) {
    const message = `This ${kind} gate takes ${verbsOf[kind].join(' or ')}, and not ${verb}.`;
    throw new CountersignError('refused', message);
  }
  if (verb !== 'approve' && choice !== undefined) {
    throw new CountersignError(
      'invalid',
      `Only an approval takes a choice. To ${verb}, leave it out.`,
    );
  }
  if (needsComment(verb) && comment === '' && !lineComments?.length) {
    const message = `To ${verb}, add a comment: it is what the agent will be told.`;
    throw new CountersignError('invalid', message);
  }
}
