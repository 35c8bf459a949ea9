import { Ending, GoalStatus } from '@countersign/workflows/protocol/goal';
import type { GateView } from '@countersign/workflows/protocol/views';
import { choicesOf, warningsOf } from '@countersign/workflows/rules/gate-wording';
import {
  artifactIn,
  effectsIn,
  eventsOf,
  evidenceAbout,
  frozenIn,
  workAfter,
} from '@countersign/workflows/rules/story';
import { withUsd } from '@countersign/workflows/rules/wording';
import { budgetOf, readSpend } from '../budgets/spend';
import { findGoal } from '../goals/lock-goal';
import { readStory } from '../ledger/chain';
import { type Caller, inSnapshot, requireRight } from '../people/actor';
import { whyNoVote } from './cast-vote';
import { readVotes } from './close-gate';
import { findGate } from './find-gate';
import { findGateSummaries } from './list-gates';

export function showGate(caller: Caller, gateId: string): Promise<GateView> {
  return inSnapshot(caller, async (reader) => {
    const { db, actor } = reader;
    const row = await findGate(db, gateId);
    const goal = await findGoal(db, row.goalId);
    requireRight(actor, 'read', goal.project);
    const [summary] = await findGateSummaries(reader, { where: { id: gateId } });
    const story = await readStory(db, goal.id);
    const opened = eventsOf(story, 'gate.opened').map(({ content }) => content);
    const gate = opened.find(({ id }) => id === gateId);
    if (!summary || !gate) throw new Error(`The gate ${gateId} is not in the ledger`);

    const { request } = gate;
    const { submission, base } = frozenIn(story).content;
    const artifact = 'plan' in request ? request.plan.artifact : workAfter(story, request.turn);
    const votes = await readVotes(db, gateId);
    const voted = votes.some((vote) => vote.by.id === actor.person.id);
    const spent = await readSpend(db, goal);
    const receipt = await db.receipt.findFirst({
      where: { goalId: goal.id, run: row.run },
      omit: { envelope: true },
    });
    return {
      ...summary,
      brief: submission.brief,
      constraints: submission.constraints,
      prefer: submission.done.prefer,
      hosts: submission.workspace?.network ?? [],
      base,
      choices: choicesOf(request),
      cannotVote: whyNoVote(actor, row, goal, voted),
      warnings: warningsOf(request, story, spent),
      asks: gate.asks,
      votes,
      supersedes: gate.supersedes,
      supersededBy: opened.find(({ supersedes }) => supersedes === gateId)?.id ?? null,
      artifact: artifactIn(story, artifact),
      evidence: evidenceAbout(story, artifact),
      budget: withUsd(budgetOf(goal)),
      spent: withUsd(spent),
      effects: effectsIn(story).filter((effect) => effect.gate === gateId),
      goalStatus: GoalStatus.parse(goal.status),
      receipt: receipt && { number: receipt.number, ...Ending.parse(receipt) },
    };
  });
}
