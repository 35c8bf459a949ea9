import { proxyActivities } from '@temporalio/workflow';
import { settleCommits, withCommits } from '../effect/commits';
import { gate } from '../gate/gate';
import type { Shortfall } from '../protocol/budget';
import { WRITER } from '../rules/contract';
import type { Delivery, Next, Report } from '../rules/delivery';
import { writerOf } from '../rules/delivery-rounds';
import { bookkeeping } from '../run/activity-options';
import type { Run } from '../run/to-receipt';
import { assignRole, workAsTeam } from '../team/team';
import { takeTurn, verify } from '../turn/turn';
import type { GoalActivities } from './activities';

const { raiseBudget } = proxyActivities<GoalActivities>(bookkeeping);

/** Takes one step towards an Artifact that is verified and, if the Goal asks for it, reviewed. */
export async function deliver(
  run: Run,
  delivery: Delivery,
  next: Exclude<Next, { step: 'adopt' | 'end' }>,
): Promise<Report> {
  const artifact = delivery.work?.artifact ?? null;
  switch (next.step) {
    case 'team':
      return { kind: 'team', team: await workAsTeam(run, next.team, artifact) };
    case 'turn':
      return write(run, delivery);
    case 'commits':
      return settleCommits(run);
    case 'verify':
      return verify(run, artifact);
    case 'review': {
      const number = delivery.turns + 1;
      return takeTurn(run, { number, agent: next.reviewer, duty: { kind: 'review' }, artifact });
    }
    case 'question':
      return askQuestion(run, next.turn);
    case 'budget':
      return askForBudget(run, delivery, next.shortfall);
  }
}

async function write(run: Run, delivery: Delivery): Promise<Report> {
  const { terms, turns, work } = delivery;
  const agent = writerOf(delivery);
  const artifact = work?.artifact ?? null;
  // A plain Goal's Contract adds nothing to `budget.perAgent`.
  if (terms.arena) await assignRole({ goalId: run.goalId, agent, role: WRITER });
  const turn = (): Promise<Report> =>
    takeTurn(run, { number: turns + 1, agent, duty: { kind: 'write' }, artifact });
  return terms.mayCommit ? withCommits(run, turn) : turn();
}

async function askQuestion(run: Run, turn: number): Promise<Report> {
  const { status } = await gate(run, { kind: 'question', turn });
  return { kind: status === 'answered' ? 'granted' : 'closed' };
}

async function askForBudget(
  run: Run,
  { turns, retries }: Delivery,
  shortfall: Shortfall,
): Promise<Report> {
  const round = shortfall.scope && (retries ?? 0);
  const { id, status } = await gate(run, { kind: 'budget', turn: turns, shortfall, round });
  if (status !== 'approved') return { kind: 'closed' };
  // No vote on one Goal changes a wider budget. Approving only has the Goal try again.
  if (!shortfall.scope) await raiseBudget({ goalId: run.goalId, gateId: id });
  return { kind: 'granted' };
}
