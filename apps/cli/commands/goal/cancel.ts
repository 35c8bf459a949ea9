import type { Command } from 'commander';
import { connect } from '../../api/client';
import { isClosed, waitForGoal } from '../../follow/wait-for-goal';
import { print } from '../../output';
import { colorsFor } from '../../render/colors';
import { renderStanding } from '../../render/goal';

/** The request is stored, so it holds even if no worker answers in this time. */
const receiptWaitMs = 15_000;

export function register(parent: Command): void {
  parent
    .command('cancel')
    .description('stop a Goal; it still gets a Receipt')
    .argument('<id>')
    .action(async (id: string, _options: unknown, command: Command) => {
      const known = await (await connect()).goal.cancel.mutate({ id });
      const goal = await waitForGoal(known, { until: isClosed, timeoutMs: receiptWaitMs });
      print(command, goal, () => renderStanding(goal, colorsFor(process.stdout)));
    });
}
