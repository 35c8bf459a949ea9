import type { Database, GateRow, GoalRow, Transaction } from '@countersign/prisma/client';
import type { Matter } from '@countersign/workflows/gate/activities';
import { Plan } from '@countersign/workflows/protocol/effect';
import { Gate, type GateRequest, GateStatus } from '@countersign/workflows/protocol/gate';
import type { Facts } from '@countersign/workflows/protocol/policy';
import type { Verdict } from '@countersign/workflows/protocol/verdict';
import { raise } from '@countersign/workflows/rules/budget';
import {
  adoptRequest,
  optionsOf,
  questionRequest,
} from '@countersign/workflows/rules/gate-request';
import { nextDueMs } from '@countersign/workflows/rules/gate-timers';
import { needsPerson } from '@countersign/workflows/rules/raises';
import { frozenIn, gatesIn, requesterIn, type Story } from '@countersign/workflows/rules/story';
import { defaultAsk } from '@countersign/workflows/rules/tally';
import { budgetOf, readSpend } from '../budgets/spend';
import { enterStage, findGoal, withGoal } from '../goals/lock-goal';
import { deadlineInMs, requireRunning } from '../goals/stop-goal';
import { getObject } from '../ledger/blobs';
import { readStory } from '../ledger/chain';
import { digestOf } from '../ledger/digest';
import { factsOfGoal } from '../policy/facts';
import { judge } from '../policy/judge';
import { assembleRound } from '../selection/assemble-round';
import { readSettings } from '../settings/read-settings';
import { refreshStatus } from './close-gate';
import { findGate, withGate } from './find-gate';
import { settleGate } from './settle-gate';
import { storeGate } from './store-gate';

/** Stores the gate, once for its digest, and answers its id. A rule may have closed it already. */
export function openGate(db: Database, input: { goalId: string; matter: Matter }): Promise<string> {
  return withGoal(db, input.goalId, async (tx, goal) => {
    const story = await readStory(tx, goal.id);
    const request = await requestFor(tx, goal, story, input.matter);
    if ('plan' in request) await enterStage(tx, goal.id, 'adopt');
    // A select gate's request has just added its bids to the story.
    return ask(tx, goal, request.kind === 'select' ? await readStory(tx, goal.id) : story, request);
  });
}

/** The gate's status, after reminding, escalating or expiring as is due, and when more is due. */
export async function readGate(db: Database, gateId: string): ReturnType<typeof settleAndTime> {
  // A closed gate never changes, so the look that follows a vote needs no lock.
  const { status } = await findGate(db, gateId);
  if (status !== 'open') return { status: GateStatus.parse(status), expiresInMs: 0 };
  return withGate(db, gateId, (tx, row) => settleAndTime(tx, row));
}

/** `readGate`, within a transaction that holds the gate's lock. */
export async function settleAndTime(
  tx: Transaction,
  seen: GateRow,
): Promise<{ status: GateStatus; expiresInMs: number }> {
  const nowMs = Date.now();
  const row = await settleGate(tx, seen, nowMs);
  const { asks } = await getObject(tx, row.content, Gate);
  const expiresInMs = nextDueMs(asks, row, nowMs) - Date.now();
  return { status: GateStatus.parse(row.status), expiresInMs };
}

/** Whether any rule speaks about starting this frozen Goal. */
export async function needsSubmitGate(db: Transaction, goalId: string): Promise<boolean> {
  const goal = await findGoal(db, goalId);
  const story = await readStory(db, goalId);
  const request = await requestFor(db, goal, story, { kind: 'submit' });
  const { verdict } = await judgeRequest(db, goal, story, request);
  return verdict.effect !== 'allow' || verdict.rules.length > 0;
}

/** `openGate`, within a transaction that holds the Goal's lock. */
export async function ask(
  tx: Transaction,
  goal: GoalRow,
  story: Story,
  request: GateRequest,
): Promise<string> {
  const { id: goalId, run, project, title } = goal;
  const digest = digestOf(request);
  const opened = gatesIn(story);
  const same = opened.find((gate) => gate.digest === digest);
  if (same) return same.id;
  requireRunning(goal);

  const { facts, verdict } = await judgeRequest(tx, goal, story, request);
  const { selfApproval } = await readSettings(tx);
  const mustAsk = verdict.effect === 'allow' && needsPerson(request, story);
  const earlier = opened.findLast((gate) => gate.request.kind === request.kind);
  const comesInRounds = request.kind === 'adopt' || request.kind === 'select';
  const row = await storeGate(tx, {
    place: { goalId, run, project, title },
    request,
    requester: requesterIn(story),
    facts,
    verdict,
    instead: mustAsk ? { ...defaultAsk, selfApproval } : null,
    options: optionsOf(story, request),
    supersedes: comesInRounds && earlier ? earlier.id : null,
    deadlineInMs: deadlineInMs(goal),
  });
  await refreshStatus(tx, goalId);
  return row.id;
}

async function judgeRequest(
  tx: Transaction,
  goal: GoalRow,
  story: Story,
  request: GateRequest,
): Promise<{ facts: Facts; verdict: Verdict }> {
  const facts = await factsOfGoal(tx, goal, story, request);
  return { facts, verdict: await judge(tx, { project: goal.project, gate: request.kind, facts }) };
}

async function requestFor(
  tx: Transaction,
  goal: GoalRow,
  story: Story,
  matter: Matter,
): Promise<GateRequest> {
  const about = { version: 1, goal: frozenIn(story).link.content } as const;
  switch (matter.kind) {
    case 'submit':
      return { kind: 'submit', ...about };
    case 'select':
      return assembleRound(tx, goal, story, matter.round);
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
      const { turn, shortfall, round = 0 } = matter;
      const { dimension, scope } = shortfall;
      const from = budgetOf(goal);
      const request = { kind: 'budget', ...about, turn, dimension, from } as const;
      if (scope) return { ...request, to: from, scope: scope.name, text: scope.text, round };
      return { ...request, to: raise(from, await readSpend(tx, goal), shortfall) };
    }
  }
}
