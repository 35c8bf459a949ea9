import { setTimeout as sleep } from 'node:timers/promises';
import type { Database, Transaction, TurnRow } from '@countersign/prisma/client';
import type { TurnInput } from '@countersign/workflows/goal/activities';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { RosterEntry } from '@countersign/workflows/protocol/goal';
import type { Turn } from '@countersign/workflows/protocol/turn';
import type { Exhausted, Held, TurnReport } from '@countersign/workflows/rules/delivery';
import { artifactIn, eventsOf, frozenIn, type Story } from '@countersign/workflows/rules/story';
import { enterStage, withGoal } from '../goals/lock-goal';
import { requireMeans } from '../goals/preflight';
import { requireRunning } from '../goals/stop-goal';
import { readStory } from '../ledger/chain';
import { learnRosterSecrets } from '../secrets/roster-secrets';
import type { Dependencies } from '../service/dependencies';
import { withShift } from '../work/shift';
import { createActivityFeed } from './activity-feed';
import { admit } from './admission';
import { attempt } from './attempt';
import { concludeAttempt } from './conclude-attempt';
import { leaseOf, takeLease } from './lease';

const recordingTries = 30;

export function queueTurn(db: Database, input: TurnInput): Promise<Exhausted | Held | null> {
  const { goalId, number } = input;
  return withGoal(db, goalId, async (tx, goal) => {
    requireRunning(goal);
    const known = await tx.turn.findUnique({ where: { goalId_number: { goalId, number } } });
    if (known && known.status !== 'queued') return null;
    return admit(tx, goal, known ?? (await joinLine(tx, input)));
  });
}

async function joinLine(tx: Transaction, input: TurnInput): Promise<TurnRow> {
  const { goalId, number } = input;
  const story = await readStory(tx, goalId, ['goal.frozen', 'turn.ended']);
  const last = eventsOf(story, 'turn.ended').at(-1)?.content;
  const agent = memberOf(story, input).agent.name;
  const continues = last?.status === 'paused' && last.agent === agent;
  await enterStage(tx, goalId, 'execute');
  return tx.turn.create({
    data: {
      goalId,
      number,
      agent,
      held: true,
      continues,
      // A turn that a pause stopped has waited in line once already.
      queuedAt: continues ? last.startedAt : new Date(),
    },
  });
}

/** Attempts the turn until it has ended. One that ended before a crash is not paid for again. */
export async function takeTurn(
  dependencies: Dependencies,
  input: TurnInput,
  signal: AbortSignal,
): Promise<TurnReport | Exhausted | Held> {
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
    if ('kind' in row) return row;
    const lease = leaseOf(row);
    const feed = createActivityFeed(lease, row, secrets);
    const artifact = artifactIn(story, input.artifact);
    const assignment = { goal, member, lease, artifact, onActivity: feed.add };
    const request = { goalId, agent: row.agent, signal, renew: feed.flush };
    const result = await withShift(dependencies, request, (shift) =>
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
