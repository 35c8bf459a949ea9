import { settleCommits, withCommits } from '../effect/commits';
import { gate } from '../gate/gate';
import type { Shortfall } from '../protocol/budget';
import { WRITER } from '../protocol/member-names';
import type { Delivery, Next, Report } from '../rules/delivery';
import { writerOf } from '../rules/delivery-rounds';
import { askForBudget } from '../run/ask-for-budget';
import type { Run } from '../run/to-receipt';
import { takeSpareTurn } from '../team/spare-turn';
import { assignRole, workAsTeam } from '../team/team';
import { takeTurn, verify } from '../turn/turn';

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
      const turn = { number: delivery.turns + 1, agent: next.reviewer, artifact };
      return takeSpareTurn(run, { ...turn, duty: { kind: 'review' } });
    }
    case 'question':
      return askQuestion(run, next.turn);
    case 'budget':
      return askForMore(run, delivery, next.shortfall);
  }
}

async function write(run: Run, delivery: Delivery): Promise<Report> {
  const { terms, turns, work } = delivery;
  const agent = writerOf(delivery);
  const artifact = work?.artifact ?? null;
  // An agent that had another role must not be held to that one's budget.
  if (terms.arena || terms.members) await assignRole({ goalId: run.goalId, agent, role: WRITER });
  const turn = (): Promise<Report> =>
    takeTurn(run, { number: turns + 1, agent, duty: { kind: 'write' }, artifact });
  return terms.mayCommit ? withCommits(run, turn) : turn();
}

async function askQuestion(run: Run, turn: number): Promise<Report> {
  const { status } = await gate(run, { kind: 'question', turn });
  return { kind: status === 'answered' ? 'granted' : 'closed' };
}

async function askForMore(
  run: Run,
  { turns, retries }: Delivery,
  shortfall: Shortfall,
): Promise<Report> {
  const status = await askForBudget(run, { turn: turns, shortfall, retries });
  return { kind: status === 'approved' ? 'granted' : 'closed' };
}
