import type { Database, Transaction } from '@countersign/prisma/client';
import type { BarrierInput, Closed, Suspended } from '@countersign/workflows/arena/activities';
import type { BarrierEnd } from '@countersign/workflows/protocol/arena';
import { endOf, openingOf, roundIn } from '@countersign/workflows/rules/barrier';
import { absenteesAt } from '@countersign/workflows/rules/barrier-absence';
import { publicationAt } from '@countersign/workflows/rules/barrier-publication';
import {
  type Mishap,
  standingsAt,
  suspensionOf,
} from '@countersign/workflows/rules/barrier-standing';
import type { Story } from '@countersign/workflows/rules/story';
import { withdrawSends } from '../effects/withdraw-sends';
import { withGoal } from '../goals/lock-goal';
import { requireRunning } from '../goals/stop-goal';
import { readStory, record } from '../ledger/chain';
import { digestOf } from '../ledger/digest';
import type { Dependencies } from '../service/dependencies';
import { abandonTurns, failAttempt, leaseIsLive, leaseOf } from '../turns/lease';
import { everySeatIsPaused } from './open-barrier';

type Closing = BarrierInput & { timeUp: boolean; mishaps: Mishap[] };

export async function closeBarrier(
  dependencies: Dependencies,
  input: Closing,
): Promise<Closed | Suspended> {
  const end = await closeOrSuspend(dependencies.db, input);
  await withdrawSends(dependencies, input.goalId, { resumes: end.kind === 'suspended' });
  return end;
}

/** One transaction under the Goal's lock, so an answer is either published or refused. */
function closeOrSuspend(db: Database, input: Closing): Promise<Closed | Suspended> {
  const { goalId, round, kind, timeUp, mishaps } = input;
  return withGoal(db, goalId, async (tx, goal) => {
    requireRunning(goal);
    await endTurnsStillOut(tx, goalId);
    const story = await readStory(tx, goalId);
    const barrier = openingOf(story, input)?.content;
    if (!barrier) throw new Error(`The ${kind} barrier of round ${round} has not opened`);
    if (endOf(story, barrier)) return closedIn(story, input);

    const standings = standingsAt(story, barrier, mishaps);
    const suspension = suspensionOf(standings, await everySeatIsPaused(tx, goal, barrier.seats));
    if (suspension) return { kind: 'suspended', ...suspension };

    const absent = absenteesAt(barrier, standings);
    const cutOff = standings.some(({ last }) => last?.status === 'cancelled');
    const by = timeUp || cutOff ? 'deadline' : 'answers';
    const content: BarrierEnd = { version: 1, round, kind, by, absent };
    await record(tx, goalId, `${round}/${kind}`, { type: 'barrier.closed', content });
    for (const [index, event] of publicationAt(story, barrier, standings, digestOf).entries()) {
      await record(tx, goalId, `${round}/${index}`, event);
    }
    return closedIn(await readStory(tx, goalId), input);
  });
}

/** An ended turn has lost its lease: it can spend no more, and its worker ends its processes. */
async function endTurnsStillOut(tx: Transaction, goalId: string): Promise<void> {
  for (const row of await tx.turn.findMany({ where: { goalId, status: 'running' } })) {
    if (leaseIsLive(row)) continue;
    const message = `Turn ${row.number} was interrupted, and no worker took it up in time.`;
    await failAttempt(tx, leaseOf(row), { blame: 'system', message, output: null });
  }
  await abandonTurns(tx, goalId);
}

function closedIn(story: Story, name: BarrierInput): Closed {
  const absent = endOf(story, name)?.absent ?? [];
  const seats = openingOf(story, name)?.content.seats ?? [];
  const proposals = name.kind === 'propose' ? roundIn(story, name.round).proposals : [];
  return {
    kind: 'closed',
    answers: seats.length - absent.length,
    trials: proposals.flatMap(({ trial }) => trial ?? []),
    absent,
  };
}
