import type { Transaction } from '@countersign/prisma/client';
import { type Decision, type GateRequest, GateStatus } from '@countersign/workflows/protocol/gate';
import type { Person } from '@countersign/workflows/protocol/primitives';
import type { GateView } from '@countersign/workflows/protocol/views';
import { choicesOf, headlineOf } from '@countersign/workflows/rules/gate-wording';
import { whyNot } from '@countersign/workflows/rules/rights';
import { formatCost, formatUsd } from '@countersign/workflows/rules/wording';
import { findGoal } from '../goals/lock-goal';
import { listActors } from '../people/actor';
import { asShown } from '../selection/hidden-authors';
import { readDecision } from './close-gate';
import { findGate } from './find-gate';
import { contextOf } from './goal-context';
import { readStanding, stillNeeded } from './standing';

/** A gate, for telling people about it. */
export interface GateDescription
  extends Pick<
      GateView,
      | 'id'
      | 'kind'
      | 'project'
      | 'title'
      | 'digest'
      | 'status'
      | 'headline'
      | 'request'
      | 'choices'
      | 'options'
      | 'choice'
      | 'warnings'
      | 'votes'
      | 'requester'
      | 'expiresAt'
      | 'stranded'
    >,
    Pick<Decision, 'rules' | 'reason' | 'override'> {
  goalId: string | null;
  checks: Extract<GateRequest, { kind: 'adopt' }>['checks'];
  /** `$0.42 of $5.00`; empty if the gate has no Goal. */
  cost: string;
}

/** Those who have not voted, and whose approval would bring an open gate nearer to its quorum. */
export async function whoCanDecide(db: Transaction, gateId: string): Promise<Person[]> {
  const row = await findGate(db, gateId);
  if (row.status !== 'open') return [];
  const needed = stillNeeded(await readStanding(db, row), await listActors(db, row.project));
  return needed.map(({ person }) => person);
}

/** The admins, if too few people are left to approve the gate. Otherwise nobody. */
export async function whoCanRescue(db: Transaction, gateId: string): Promise<Person[]> {
  const { status, stranded, project } = await findGate(db, gateId);
  if (status !== 'open' || !stranded) return [];
  return (await listActors(db, project))
    .filter((actor) => whyNot(actor, 'administer', project) === null)
    .map(({ person }) => person);
}

/** It checks no right: the caller chooses whom to tell. */
export async function describeGate(db: Transaction, gateId: string): Promise<GateDescription> {
  const row = await findGate(db, gateId);
  const { id, project, title, goalId, digest } = row;
  const standing = await readStanding(db, row);
  const { request, options } = await asShown(db, row, standing.gate);
  const goal = goalId ? await findGoal(db, goalId) : null;
  const { warnings, spent, budget } = await contextOf(db, standing, goal);
  const decision = await readDecision(db, row);
  return {
    id,
    kind: request.kind,
    project,
    title,
    goalId,
    digest,
    status: GateStatus.parse(row.status),
    request,
    headline: headlineOf(request),
    choices: choicesOf(request),
    options,
    choice: decision?.choice ?? null,
    warnings,
    checks: request.kind === 'adopt' ? request.checks : [],
    cost: spent && budget ? `${formatCost(spent)} of ${formatUsd(budget.microUsd)}` : '',
    votes: standing.votes,
    requester: standing.requester,
    expiresAt: row.expiresAt.toISOString(),
    stranded: row.status === 'open' && row.stranded,
    rules: decision?.rules ?? [],
    reason: decision?.reason ?? null,
    override: decision?.override ?? null,
  };
}
