import type { Database, GoalRow, Transaction } from '@countersign/prisma/client';
import type { Matter } from '@countersign/workflows/gate/activities';
import { Plan } from '@countersign/workflows/protocol/effect';
import { type Gate, type GateRequest, GateStatus } from '@countersign/workflows/protocol/gate';
import { raise } from '@countersign/workflows/rules/budget';
import { adoptRequest, questionRequest } from '@countersign/workflows/rules/gate-request';
import { eventsOf, frozenIn, type Story } from '@countersign/workflows/rules/story';
import { DEFAULT_EXPIRY_MS, defaultAsk } from '@countersign/workflows/rules/tally';
import { budgetOf, readSpend } from '../budgets/spend';
import { withGoal } from '../goals/lock-goal';
import { deadlineInMs, requireRunning } from '../goals/stop-goal';
import { getObject } from '../ledger/blobs';
import { readStory, record } from '../ledger/chain';
import { digestOf } from '../ledger/digest';
import { newId } from '../service/ids';
import { closeGate } from './close-gate';
import { findGate, withGate } from './find-gate';

/** Stores the gate, once for its digest, and answers its id. */
export function openGate(db: Database, input: { goalId: string; matter: Matter }): Promise<string> {
  return withGoal(db, input.goalId, (tx, goal) => open(tx, goal, input.matter));
}

/** The gate's status, after expiring it if it is due. Expiry never approves. */
export async function readGate(
  db: Database,
  gateId: string,
): Promise<{ status: GateStatus; expiresInMs: number }> {
  const seen = await findGate(db, gateId);
  const expiresInMs = seen.expiresAt.getTime() - Date.now();
  if (seen.status !== 'open' || expiresInMs > 0) {
    return { status: GateStatus.parse(seen.status), expiresInMs };
  }
  return withGate(db, gateId, async (tx, gate) => {
    if (gate.status !== 'open') return { status: GateStatus.parse(gate.status), expiresInMs };
    await closeGate(tx, gate, 'expired');
    return { status: 'expired', expiresInMs };
  });
}

async function open(tx: Transaction, goal: GoalRow, matter: Matter): Promise<string> {
  const story = await readStory(tx, goal.id);
  const request = await requestFor(tx, goal, story, matter);
  const digest = digestOf(request);
  const opened = eventsOf(story, 'gate.opened').map(({ content }) => content);
  const same = opened.find((gate) => gate.digest === digest);
  if (same) return same.id;
  requireRunning(goal);

  const earlier = opened.findLast((gate) => gate.request.kind === 'adopt');
  const waitMs = Math.min(DEFAULT_EXPIRY_MS, deadlineInMs(goal) ?? DEFAULT_EXPIRY_MS);
  const gate: Gate = {
    version: 1,
    id: newId('gate'),
    digest,
    request,
    asks: [defaultAsk],
    supersedes: request.kind === 'adopt' && earlier ? earlier.id : null,
    expiresAt: new Date(Date.now() + waitMs).toISOString(),
  };
  const { id, expiresAt } = gate;
  const content = await record(tx, goal.id, id, { type: 'gate.opened', content: gate });
  await tx.gate.create({
    data: { id, goalId: goal.id, run: goal.run, kind: request.kind, digest, content, expiresAt },
  });
  const stage = 'plan' in request ? 'adopt' : goal.stage;
  await tx.goal.update({ where: { id: goal.id }, data: { status: 'waiting', stage } });
  return id;
}

async function requestFor(
  tx: Transaction,
  goal: GoalRow,
  story: Story,
  matter: Matter,
): Promise<GateRequest> {
  const about = { version: 1, goal: frozenIn(story).link.content } as const;
  switch (matter.kind) {
    case 'adopt':
      return adoptRequest(story, await getObject(tx, matter.plan, Plan));
    case 'action':
      return {
        kind: 'action',
        ...about,
        run: goal.run,
        plan: await getObject(tx, matter.plan, Plan),
      };
    case 'question':
      return questionRequest(story, matter.turn);
    case 'budget': {
      const { turn, shortfall } = matter;
      const from = budgetOf(goal);
      const to = raise(from, await readSpend(tx, goal), shortfall);
      return { kind: 'budget', ...about, turn, dimension: shortfall.dimension, from, to };
    }
  }
}
