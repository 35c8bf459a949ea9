import type { GoalView } from '@countersign/workflows/protocol/views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { Command } from 'commander';
import { isClosed, waitForGoal } from '../follow/wait-for-goal';
import { exitCodes, note, wantsJson } from '../output';

/** Long enough for the preflight. With no worker, the Goal is stored and starts when one comes. */
const freezeWaitMs = 8000;

/** The Goal once it is frozen or refused. A refusal sets the exit code. */
export async function awaitPreflight(command: Command, submitted: GoalView): Promise<GoalView> {
  const goal = await waitForGoal(submitted, {
    // A refusal is at the `receipt` stage for a moment before it is closed.
    until: (now) => now.base !== null || isClosed(now),
    timeoutMs: freezeWaitMs,
  });
  if (goal.base === null && !isClosed(goal)) {
    note(
      'Note: the Goal is stored, and its preflight is still to come. If that lasts: countersign status',
    );
  } else if (goal.base === null) {
    process.exitCode = exitCodes.failed;
    if (wantsJson(command)) note(`Refused: ${visibleLine(goal.reason ?? '', 2000)}`);
  }
  return goal;
}
