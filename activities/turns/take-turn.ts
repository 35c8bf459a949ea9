import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '@countersign/prisma/client';
import type { TurnInput } from '@countersign/workflows/goal/activities';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { RosterEntry } from '@countersign/workflows/protocol/goal';
import type { Turn } from '@countersign/workflows/protocol/turn';
import { shortfallBeforeTurn } from '@countersign/workflows/rules/budget';
import type { Exhausted, TurnReport } from '@countersign/workflows/rules/delivery';
import { artifactIn, eventsOf, frozenIn, type Story } from '@countersign/workflows/rules/story';
import { budgetOf, readSpend } from '../budgets/spend';
import { enterStage, withGoal } from '../goals/lock-goal';
import { requireMeans } from '../goals/preflight';
import { requireRunning } from '../goals/stop-goal';
import { readStory } from '../ledger/chain';
import { learnRosterSecrets } from '../secrets/roster-secrets';
import type { Dependencies } from '../service/dependencies';
import { withShift } from '../work/shift';
import { createActivityFeed } from './activity-feed';
import { attempt } from './attempt';
import { concludeAttempt } from './conclude-attempt';
import { leaseOf, takeLease } from './lease';

const recordingTries = 30;

export function queueTurn(db: Database, input: TurnInput): Promise<Exhausted | null> {
  const { goalId, number } = input;
  return withGoal(db, goalId, async (tx, goal) => {
    requireRunning(goal);
    if (await tx.turn.count({ where: { goalId, number } })) return null;
    const shortfall = shortfallBeforeTurn(budgetOf(goal), await readSpend(tx, goal));
    if (shortfall) return { kind: 'exhausted', shortfall };
    const { agent } = memberOf(await readStory(tx, goalId, ['goal.frozen']), input);
    await tx.turn.create({ data: { goalId, number, agent: agent.name } });
    await enterStage(tx, goalId, 'execute');
    return null;
  });
}

/** Attempts the turn until it has ended. One that ended before a crash is not paid for again. */
export async function takeTurn(
  dependencies: Dependencies,
  input: TurnInput,
  signal: AbortSignal,
): Promise<TurnReport> {
  const { db, secrets } = dependencies;
  const { goalId, number } = input;
  // Each round ends the turn or records a fault, and only a few faults are allowed.
  for (;;) {
    const story = await readStory(db, goalId, ['goal.frozen', 'artifact.published', 'turn.ended']);
    const ended = eventsOf(story, 'turn.ended').find(({ content }) => content.number === number);
    if (ended) return reportOf(ended.content, story);

    const goal = frozenIn(story).content;
    const member = memberOf(story, input);
    await learnRosterSecrets(secrets, goal.roster);
    await requireMeans(dependencies, member).catch(waitForMend);
    const row = await takeLease(db, goalId, number, member.agent.login === 'own');
    const lease = leaseOf(row);
    const feed = createActivityFeed(lease, row, secrets);
    const artifact = artifactIn(story, input.artifact);
    const assignment = { goal, member, lease, artifact, onActivity: feed.add };
    const result = await withShift(dependencies, { goalId, signal, renew: feed.flush }, (shift) =>
      attempt(dependencies, assignment, shift),
    );
    await despiteOutage(signal, () => concludeAttempt(dependencies, assignment, row, result));
  }
}

/** The preflight found these, so a restart has lost them. The work so far is worth waiting for. */
function waitForMend(error: unknown): never {
  throw error instanceof CountersignError
    ? new CountersignError('unavailable', error.message)
    : error;
}

/** A finished attempt is paid for, and exists only in memory until it is recorded. */
async function despiteOutage(signal: AbortSignal, conclude: () => Promise<void>): Promise<void> {
  for (let tries = 1; ; tries += 1) {
    try {
      return await conclude();
    } catch (error) {
      if (error instanceof CountersignError || signal.aborted || tries >= recordingTries)
        throw error;
      await sleep(1000);
    }
  }
}

function memberOf(story: Story, { agentIndex }: TurnInput): RosterEntry {
  const member = frozenIn(story).content.roster[agentIndex];
  if (!member) throw new Error(`The roster has no agent number ${agentIndex}`);
  return member;
}

function reportOf(
  { status, artifact, answer, problem, shortfall }: Turn,
  story: Story,
): TurnReport {
  const work = artifactIn(story, artifact);
  return {
    kind: 'turn',
    status,
    work: work && { artifact: work.digest, tree: work.tree },
    problem: answer?.kind === 'cannotProceed' ? answer.reason : problem,
    shortfall,
  };
}
