import type { Command } from 'commander';
import { connect } from '../../api/client';
import { exitCodeOf, followGoal } from '../../follow/follow-goal';
import { hasTerminal } from '../../follow/prompts';
import { createStory } from '../../follow/story';
import { isAtRest, isClosed, waitForGoal } from '../../follow/wait-for-goal';
import { print } from '../../output';
import { colorsFor } from '../../render/colors';
import { renderStanding } from '../../render/goal';

export function register(parent: Command): void {
  parent
    .command('revert')
    .description('take back what a Goal adopted, through a gate of its own')
    .argument('<id>')
    .action(async (id: string, _options: unknown, command: Command) => {
      const api = await connect();
      const story = createStory(colorsFor(process.stderr));
      // The first run's story is not told again.
      story.newLines(await api.goal.show.query({ id }));
      const known = await api.goal.revert.mutate({ id });
      if (hasTerminal()) return followGoal(command, known, story);

      const goal = await waitForGoal(known, { until: isAtRest });
      if (isClosed(goal)) process.exitCode = exitCodeOf(goal);
      print(command, goal, () => renderStanding(goal, colorsFor(process.stdout)));
    });
}
