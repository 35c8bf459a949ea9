import type { GateRow, GoalRow, Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { Gate, type GateRequest, type Verb } from '@countersign/workflows/protocol/gate';
import type { Person } from '@countersign/workflows/protocol/primitives';
import { type Actor, whyNot } from '@countersign/workflows/rules/rights';
import { artifactIn } from '@countersign/workflows/rules/story';
import { needsComment, tally, verbsOf } from '@countersign/workflows/rules/tally';
import { mustStop } from '../goals/stop-goal';
import { getObject } from '../ledger/blobs';
import { readStory, record } from '../ledger/chain';
import { enqueue } from '../outbox/outbox';
import { type Caller, requireRight } from '../people/actor';
import { closeGate, readVotes } from './close-gate';
import { withGate } from './find-gate';

export interface Ballot {
  id: string;
  verb: Verb;
  digest: string;
  comment: string;
}

/** One transaction, which needs no worker. The same vote sent twice counts once. */
export function castVote({ db, actor }: Caller, ballot: Ballot): Promise<void> {
  const { id: gateId, verb } = ballot;
  const comment = ballot.comment.trim();
  const userId = actor.person.id;
  return withGate(db, gateId, async (tx, row, goal) => {
    requireRight(actor, 'vote', goal.project);
    const { request, asks, digest } = await getObject(tx, row.content, Gate);
    refuseBadBallot({ ...ballot, comment }, request, digest);
    const earlier = await tx.vote.findUnique({ where: { gateId_userId: { gateId, userId } } });
    if (earlier?.verb === verb && earlier.comment === comment) return;
    const obstacle = whyNoVote(actor, row, goal, earlier !== null);
    if (obstacle) throw new CountersignError('conflict', obstacle);

    await tx.vote.create({ data: { gateId, userId, verb, comment } });
    const status = tally(asks, await readVotes(tx, gateId));
    if (status === 'open') return;
    await closeGate(tx, row, status, userId);
    if (status === 'approved') await recordAcceptance(tx, row, request, actor.person);
    await enqueue(tx, 'wake', goal);
  });
}

/** Why the actor cannot vote on this gate now; `null` if they can. */
export function whyNoVote(
  actor: Actor,
  gate: GateRow,
  goal: GoalRow,
  voted: boolean,
): string | null {
  const look = `See where the Goal stands with: countersign goal show ${goal.id}`;
  if (gate.status === 'revised') {
    return `Changes were asked for at this gate, so a newer one replaces it. ${look}`;
  }
  if (gate.status !== 'open') return `This gate is closed: ${gate.status}. ${look}`;
  if (gate.expiresAt <= new Date() || mustStop(goal)) return `This gate has expired. ${look}`;
  if (voted) return 'You have voted on this gate already.';
  return whyNot(actor, 'vote', goal.project);
}

function refuseBadBallot(
  { id, verb, digest, comment }: Ballot,
  request: GateRequest,
  asked: string,
): void {
  if (digest !== asked) {
    throw new CountersignError(
      'conflict',
      `That digest is not what the gate ${id} asks about, so the vote was not counted. ` +
        `Look at what it asks now with: countersign gate show ${id}`,
    );
  }
  const verbs = verbsOf[request.kind];
  if (!verbs.includes(verb)) {
    const message = `This ${request.kind} gate takes ${verbs.join(' or ')}, and not ${verb}.`;
    throw new CountersignError('refused', message);
  }
  if (needsComment(verb) && comment === '') {
    const message = `To ${verb}, add a comment: it is what the agent will be told.`;
    throw new CountersignError('invalid', message);
  }
}

async function recordAcceptance(
  tx: Transaction,
  row: GateRow,
  request: GateRequest,
  by: Person,
): Promise<void> {
  if (request.kind !== 'adopt') return;
  const story = await readStory(tx, row.goalId, ['artifact.published']);
  const artifact = artifactIn(story, request.plan.artifact);
  if (!artifact) return;
  await record(tx, row.goalId, row.id, {
    type: 'evidence.recorded',
    content: {
      version: 1,
      level: 'accepted',
      kind: 'approval',
      name: 'approval',
      artifact: artifact.digest,
      tree: artifact.tree,
      source: by.email,
      method: `a vote on ${row.digest}`,
      passed: true,
      detail: `${by.name} approved it.`,
      run: null,
    },
  });
}
