import type { GoalRow, Transaction } from '@countersign/prisma/client';
import { Ending } from '@countersign/workflows/protocol/goal';
import { endingOf } from '@countersign/workflows/rules/ending';
import { eventsOf } from '@countersign/workflows/rules/story';
import { settleAbandoned } from '../budgets/reservations';
import { announce } from '../channels/announce';
import { keyOf } from '../effects/due-step';
import { withdrawSends } from '../effects/withdraw-sends';
import { closeOpenGates } from '../gates/close-gate';
import { readStory, record } from '../ledger/chain';
import { issueReceipt } from '../ledger/issue-receipt';
import { trackPullRequests } from '../packs/github/track';
import type { Dependencies } from '../service/dependencies';
import { abandonTurns } from '../turns/lease';
import { findGoal, withGoal } from './lock-goal';
import { explainsARound } from './real-work';
import { expireIfDue } from './stop-goal';

interface Closing {
  goalId: string;
  run: number;
  ending: Ending | null;
}

/** The one way that a run ends. */
export async function closeRun(dependencies: Dependencies, closing: Closing): Promise<Ending> {
  const { db, workspaces, log } = dependencies;
  const { goalId } = closing;
  await withdrawSends(dependencies, goalId);
  const ending = await signOff(dependencies, closing);
  const [frozen] = eventsOf(await readStory(db, goalId, ['goal.frozen']), 'goal.frozen');
  if (frozen) {
    // Not waited for: it may repack a large mirror, and a base that stays costs only its room.
    void workspaces
      .release(goalId, frozen.content.base)
      .catch((err) => log.warn({ err, goalId }, 'could not release the base'));
  }
  return ending;
}

/** Loose ends are tied and the Receipt is signed, in one transaction. */
function signOff(
  { db, signer }: Dependencies,
  { goalId, run, ending: proposed }: Closing,
): Promise<Ending> {
  return withGoal(db, goalId, async (tx, before) => {
    const issued = await tx.receipt.findUnique({ where: { goalId_run: { goalId, run } } });
    if (issued) return Ending.parse(issued);

    await expireIfDue(tx, before);
    await closeOpenGates(tx, goalId, 'cancelled');
    await abandonTurns(tx, goalId);
    await settleAbandoned(tx, { goalId });
    await recordDoubtfulEffects(tx, goalId, proposed);

    const goal = await findGoal(tx, goalId);
    const ending = endingOf(await readStory(tx, goalId), goal.stop, proposed);
    await record(tx, goalId, run, { type: 'goal.closed', content: { version: 1, ...ending } });
    await issueReceipt(tx, signer, goal, ending);
    if (run === 0) await trackPullRequests(tx, goalId);
    await tx.goal.update({ where: { id: goalId }, data: closed(goal, ending) });
    if (!explainsARound(goal)) {
      await announce(tx, { type: 'goal.closed', project: goal.project, goalId, run });
    }
    return ending;
  });
}

function closed(goal: GoalRow, ending: Ending): Partial<Omit<GoalRow, 'limitPerAgent'>> {
  const state = { status: 'closed', stage: 'receipt' };
  return goal.run === 0
    ? { ...state, ...ending, closedAt: new Date() }
    : { ...state, reverted: ending.outcome === 'reverted' };
}

/** A step that was claimed and never recorded may have landed. Nobody can say that it did not. */
async function recordDoubtfulEffects(
  tx: Transaction,
  goalId: string,
  proposed: Ending | null,
): Promise<void> {
  const story = await readStory(tx, goalId, ['effect.claimed', 'effect.ended']);
  const ended = new Set(eventsOf(story, 'effect.ended').map(({ content }) => keyOf(content)));
  for (const { content: claim } of eventsOf(story, 'effect.claimed')) {
    if (ended.has(keyOf(claim)) || claim.step.readOnly) continue;
    const detail = `Look at ${claim.step.target} yourself. ${proposed?.reason ?? ''}`.trim();
    await record(tx, goalId, keyOf(claim), {
      type: 'effect.ended',
      content: { ...claim, status: 'unknown', detail, output: {} },
    });
  }
}
