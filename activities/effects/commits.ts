import { setTimeout as sleep } from 'node:timers/promises';
import type { Transaction } from '@countersign/prisma/client';
import type { CommitResult, Plan } from '@countersign/workflows/protocol/effect';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { type Commit, commitsIn, isPending, resultOf } from '@countersign/workflows/rules/commits';
import { frozenIn, type Story } from '@countersign/workflows/rules/story';
import { ask } from '../gates/open-gate';
import type { Lease } from '../gateway/gateway';
import { withGoal } from '../goals/lock-goal';
import { requireRunning } from '../goals/stop-goal';
import { readStory } from '../ledger/chain';
import { enqueue } from '../outbox/outbox';
import type { Catalog } from '../packs/capability';
import { readSnapshot } from '../packs/catalog';
import type { Dependencies } from '../service/dependencies';
import { heldBy } from '../turns/lease';
import { marked, planToTakeBack } from './plan-undo';
import { repeatedCommit } from './repeated-commit';

type Needs = Pick<Dependencies, 'db'>;

const mostPending = 10;
// A workflow cannot shorten its history while a turn runs.
const mostStepsPerTurn = 500;
const lookEveryMs = 100;

/** Puts an agent's plan before its `action` gate, or answers the first result of the same plan. */
export function submitCommit(
  { db }: Needs,
  { lease, agent, plan }: { lease: Lease; agent: string; plan: Plan },
): Promise<CommitResult> {
  const { goalId, turn } = lease;
  return withGoal(db, goalId, async (tx, goal) => {
    requireRunning(goal);
    if ((await tx.turn.count({ where: heldBy(lease) })) === 0) {
      const message = `This attempt at turn ${turn} is over, so nothing was committed.`;
      throw new CountersignError('conflict', message);
    }
    const story = await readStory(tx, goalId);
    const commits = commitsIn(story);
    const committedIn = `${turn}/${lease.attempt}`;
    const own = await tx.gate.findMany({ where: { goalId, committedIn }, select: { id: true } });

    let id = repeatedCommit(story, commits, new Set(own.map((row) => row.id)), plan)?.id;
    if (!id) {
      requireRoom(commits, turn, plan);
      const frozen = frozenIn(story);
      const { descriptors } = await readSnapshot(tx, frozen.content.catalog);
      id = await ask(tx, goal, story, {
        kind: 'action',
        version: 1,
        goal: frozen.link.content,
        run: goal.run,
        plan: { ...plan, steps: marked(plan.steps, descriptors) },
        commit: { number: commits.length + 1, turn, agent },
      });
      await enqueue(tx, 'wake', goal);
    }
    await tx.gate.update({ where: { id }, data: { committedIn } });
    return tell(tx, lease, id);
  });
}

/** Waits up to `waitMs` for a plan that is being carried out, and never for a person. */
export async function awaitCommit(
  { db }: Needs,
  wait: { lease: Lease; commit: string; waitMs: number; signal: AbortSignal },
): Promise<CommitResult> {
  const { lease, commit, signal } = wait;
  const untilMs = Date.now() + wait.waitMs;
  const isOver = (): boolean => signal.aborted || Date.now() >= untilMs;
  const countEvents = (): Promise<number> =>
    db.ledgerEntry.count({ where: { chain: lease.goalId } });
  for (;;) {
    const seen = await countEvents();
    const result = await tell(db, lease, commit);
    if (result.status !== 'in_progress') return result;
    do {
      if (isOver()) return result;
      await sleep(lookEveryMs);
    } while (signal.aborted || (await countEvents()) === seen);
  }
}

/** The plan that takes back what a commit did. Like any other, it has yet to be committed. */
export async function planUndo(catalog: Catalog, story: Story, commit: string): Promise<Plan> {
  const found = findCommit(commitsIn(story), commit);
  if (isPending(found)) {
    const message = `The commit ${commit} has not settled. Revert it once you have its result.`;
    throw new CountersignError('conflict', message);
  }
  if (found.standing.length === 0) {
    const message = found.plan.steps.some(({ undo }) => undo)
      ? `The commit ${commit} is itself a revert. Commit the first plan again instead.`
      : `Nothing that the commit ${commit} did is left to revert.`;
    throw new CountersignError('refused', message);
  }
  return planToTakeBack(catalog, story, found.standing);
}

/** An agent that has been told every final result needs no further turn to hear of them. */
async function tell(db: Transaction, lease: Lease, id: string): Promise<CommitResult> {
  const types = ['gate.opened', 'gate.decided', 'effect.denied', 'effect.ended'] as const;
  const story = await readStory(db, lease.goalId, [...types]);
  const commits = commitsIn(story);
  const commit = findCommit(commits, id);
  if (!isPending(commit)) {
    const where = { id, goal: { turns: { some: heldBy(lease) } } };
    await db.gate.updateMany({ where, data: { told: true } });
  }
  return resultOf(story, commits, commit);
}

function findCommit(commits: Commit[], id: string): Commit {
  const commit = commits.find((each) => each.id === id);
  if (commit) return commit;
  const message = `This Goal has no commit ${id}. Give the id that \`commit\` answered.`;
  throw new CountersignError('not_found', message);
}

function requireRoom(commits: Commit[], turn: number, plan: Plan): void {
  if (commits.filter(isPending).length >= mostPending) {
    const message = `${mostPending} commits are pending already, so this one was not made. End your turn: the next one gets their results.`;
    throw new CountersignError('too_many', message);
  }
  const steps = commits.flatMap((commit) => (commit.turn === turn ? commit.plan.steps : []));
  if (steps.length + plan.steps.length > mostStepsPerTurn) {
    const message = `A turn may commit ${mostStepsPerTurn} steps in all, so this plan was not committed. Answer with what is done and what is left.`;
    throw new CountersignError('too_many', message);
  }
}
