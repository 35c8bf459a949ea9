import { setTimeout as sleep } from 'node:timers/promises';
import type { Database, Transaction, TurnRow } from '@countersign/prisma/client';
import { isMetered } from '@countersign/workflows/protocol/definitions';
import type { Duty } from '@countersign/workflows/protocol/duty';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { RosterEntry } from '@countersign/workflows/protocol/goal';
import { grantFor } from '@countersign/workflows/rules/contract';
import type { Exhausted, Held, TurnReport } from '@countersign/workflows/rules/delivery';
import { isBehindBarrier, sameDuty, stageOf } from '@countersign/workflows/rules/duty';
import { awaitsSend } from '@countersign/workflows/rules/sends';
import {
  artifactIn,
  eventsOf,
  frozenIn,
  malformedIn,
  type Story,
} from '@countersign/workflows/rules/story';
import type { InLine, TurnInput, Unsent } from '@countersign/workflows/turn/activities';
import { prepareSend } from '../effects/prepare-send';
import { enterStage, withGoal } from '../goals/lock-goal';
import { requireMeans } from '../goals/preflight';
import { requireRunning } from '../goals/stop-goal';
import { readStory } from '../ledger/chain';
import { learnRosterSecrets } from '../secrets/roster-secrets';
import type { Dependencies } from '../service/dependencies';
import { type Shift, withShift } from '../work/shift';
import { createActivityFeed } from './activity-feed';
import { admit } from './admission';
import { type Assignment, type Attempt, attempt } from './attempt';
import { concludeAttempt } from './conclude-attempt';
import { abandonTurn, whyLate } from './end-turn';
import { leaseOf, takeLease } from './lease';
import { readReport } from './report';

const recordingTries = 30;

export type Attempter = (
  dependencies: Dependencies,
  assignment: Assignment,
  shift: Shift,
) => Promise<Attempt>;

export const attemptAnywhere: Attempter = async (dependencies, assignment, shift) => {
  const isRemote = assignment.member.agent.adapter === 'a2a';
  const run = isRemote ? (await import('../agents/a2a/attempt')).attemptRemotely : attempt;
  return run(dependencies, assignment, shift);
};

export function queueTurn(
  db: Database,
  input: TurnInput,
): Promise<TurnReport | Exhausted | InLine | Unsent | null> {
  const { goalId, number, duty } = input;
  return withGoal(db, goalId, async (tx, goal) => {
    requireRunning(goal);
    const known = await tx.turn.findUnique({ where: { goalId_number: { goalId, number } } });
    if (known && known.status !== 'queued') return readReport(tx, input);
    const unsent = await prepareSend(tx, goal, input, { hasBegun: known !== null });
    if (unsent) return unsent;
    const row = known ?? (await joinLine(tx, input));
    if (await whyLate(tx, goalId, duty)) {
      await abandonTurn(tx, row);
      return readReport(tx, input);
    }
    if (!known) await enterStage(tx, goalId, stageOf(duty));
    const obstacle = await admit(tx, goal, row);
    return obstacle?.kind === 'held' ? held(tx, goalId, duty) : obstacle;
  });
}

async function joinLine(tx: Transaction, input: TurnInput): Promise<TurnRow> {
  const { goalId, number, duty } = input;
  const story = await readStory(tx, goalId, ['goal.frozen', 'turn.ended']);
  const agent = memberOf(story, input).agent.name;
  const last = eventsOf(story, 'turn.ended').findLast(({ content }) =>
    isBehindBarrier(duty)
      ? content.agent === agent && sameDuty(content.duty, duty)
      : sameDuty(content.duty, duty),
  )?.content;
  const continues = last?.status === 'paused' && last.agent === agent;
  // A turn that a pause stopped has waited in line once already.
  const queuedAt = continues ? last.startedAt : new Date();
  return tx.turn.create({ data: { goalId, number, agent, duty, held: true, continues, queuedAt } });
}

async function held(tx: Transaction, goalId: string, duty: Duty): Promise<InLine> {
  const barriers = isBehindBarrier(duty) ? await readStory(tx, goalId, ['barrier.opened']) : [];
  const barrier = eventsOf(barriers, 'barrier.opened').at(-1)?.content;
  if (!barrier) return { kind: 'held' };
  return { kind: 'held', againInMs: Math.max(Date.parse(barrier.deadlineAt) - Date.now(), 1000) };
}

/** Attempts the turn until it has ended. One that ended before a crash is not paid for again. */
export async function takeTurn(
  dependencies: Dependencies,
  input: TurnInput,
  signal: AbortSignal,
  run: Attempter = attemptAnywhere,
): Promise<TurnReport | Exhausted | Held> {
  // Each round ends the turn or records a fault, and only a few faults are allowed.
  for (;;) {
    const outcome =
      (await readReport(dependencies.db, input)) ??
      (await attemptOnce(dependencies, input, signal, run));
    if (outcome) return outcome;
  }
}

async function attemptOnce(
  dependencies: Dependencies,
  input: TurnInput,
  signal: AbortSignal,
  run: Attempter,
): Promise<Exhausted | Held | null> {
  const { db, secrets } = dependencies;
  const { goalId, number, duty } = input;
  const story = await readStory(db, goalId);
  const goal = frozenIn(story).content;
  const member = memberOf(story, input);
  const isRemote = member.agent.adapter === 'a2a';
  if (isRemote && awaitsSend(story, input)) return { kind: 'held' };
  await learnRosterSecrets(secrets, goal.roster);
  await requireMeans(dependencies, member).catch(waitForMend);
  const row = await takeLease(db, goalId, number, !isMetered(member.agent));
  if (!row || 'kind' in row) return row;
  const lease = leaseOf(row);
  const feed = createActivityFeed(lease, row, secrets);
  // The files of an attempt whose answer was malformed are paid for, so the next starts from them.
  const artifact = artifactIn(story, (malformedIn(story, number) ?? input).artifact);
  const grant = grantFor(goal, story, duty);
  const assignment = { goal, member, duty, grant, lease, artifact, onActivity: feed.add };
  const request = {
    goalId,
    agent: row.agent,
    signal,
    renew: feed.flush,
    isLate: async (tx: Transaction) => (await whyLate(tx, goalId, duty)) !== null,
  };
  const result = await withShift(dependencies, request, (shift) =>
    run(dependencies, assignment, shift),
  );
  await despiteOutage(signal, () => concludeAttempt(dependencies, assignment, row, result));
  return null;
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

function memberOf(story: Story, { agent }: TurnInput): RosterEntry {
  const member = frozenIn(story).content.roster.find((entry) => entry.agent.name === agent);
  if (!member) throw new Error(`The roster has no agent "${agent}"`);
  return member;
}
