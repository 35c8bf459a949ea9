import { CountersignError } from '@countersign/workflows/protocol/errors';
import { formatDuration } from '@countersign/workflows/rules/wording';
import type { Command } from 'commander';
import { connect } from '../../api/client';
import { milliseconds } from '../../arguments';
import { atRestForScript, isAtRest, waitForGoal } from '../../follow/wait-for-goal';
import { print } from '../../output';
import { colorsFor } from '../../render/colors';
import { renderStanding } from '../../render/goal';

export function register(parent: Command): void {
  parent
    .command('wait')
    .description('wait until a Goal is closed or has an open gate')
    .argument('<id>')
    .option(
      '--timeout <duration>',
      'give up after this long, such as 10m, and exit 1',
      milliseconds,
    )
    .action(async (id: string, { timeout }: { timeout?: number }, command: Command) => {
      const known = await (await connect()).goal.show.query({ id });
      const goal = await waitForGoal(known, { until: atRestForScript(), timeoutMs: timeout });
      if (!isAtRest(goal)) {
        throw new CountersignError(
          'unavailable',
          `After ${formatDuration(timeout ?? 0)}, ${id} is still at the ${goal.stage} stage. ` +
            `It goes on: wait again, or stop it with: countersign goal cancel ${id}`,
        );
      }
      print(command, goal, () => renderStanding(goal, colorsFor(process.stdout)));
    });
}
