import type { Transaction, TurnRow } from '@countersign/prisma/client';
import { type Agent, isMetered } from '@countersign/workflows/protocol/definitions';
import { Duty } from '@countersign/workflows/protocol/duty';
import type { Turn } from '@countersign/workflows/protocol/turn';
import { whyBarred } from '@countersign/workflows/rules/barrier';
import { isBehindBarrier, phaseOf } from '@countersign/workflows/rules/duty';
import { frozenIn, workAfter } from '@countersign/workflows/rules/story';
import { settleAbandoned } from '../budgets/reservations';
import { sealKernelRecords } from '../kernel/seal-records';
import { readStory, record } from '../ledger/chain';
import { recordResult } from '../team/record-result';
import { wakeNextInLine } from './queue';

// Hold the Goal's lock for each of these. Closing a barrier takes it too, so an answer is either
// in before the barrier closes, or refused.

export async function endTurn(tx: Transaction, goalId: string, turn: Turn): Promise<void> {
  const { number } = turn;
  await sealKernelRecords(tx, goalId, number);
  await record(tx, goalId, number, { type: 'turn.ended', content: turn });
  await recordResult(tx, goalId, turn);
  await settleAbandoned(tx, { goalId, turn: number });
  await tx.turn.update({ where: { goalId_number: { goalId, number } }, data: { status: 'ended' } });
  await wakeNextInLine(tx);
}

/** Why a turn has come too late for its barrier; `null` if it has not, or has none. */
export async function whyLate(tx: Transaction, goalId: string, duty: Duty): Promise<string | null> {
  if (!isBehindBarrier(duty)) return null;
  const story = await readStory(tx, goalId, ['barrier.opened', 'barrier.closed']);
  return whyBarred(story, duty, Date.now());
}

export async function abandonTurn(tx: Transaction, row: TurnRow): Promise<void> {
  const story = await readStory(tx, row.goalId);
  const member = frozenIn(story).content.roster.find(({ agent }) => agent.name === row.agent);
  const turn = cancelledTurn(row, member?.agent);
  await endTurn(tx, row.goalId, {
    ...turn,
    problem: await whyLate(tx, row.goalId, turn.duty),
    artifact: isBehindBarrier(turn.duty) ? null : workAfter(story),
  });
}

/** A turn that ends now, with nothing to show. */
export function cancelledTurn(row: TurnRow, agent: Agent | undefined): Turn {
  const now = new Date().toISOString();
  const duty = Duty.parse(row.duty);
  return {
    version: 1,
    number: row.number,
    agent: row.agent,
    phase: phaseOf(duty),
    duty,
    status: 'cancelled',
    attempts: row.attempt,
    capsule: null,
    sandbox: null,
    program: null,
    metered: !agent || isMetered(agent),
    startedAt: row.startedAt?.toISOString() ?? now,
    endedAt: now,
    answer: null,
    shortfall: null,
    problem: null,
    artifact: null,
    output: null,
  };
}
