import type { Command } from 'commander';
import { register as cancel } from './goal/cancel';
import { register as diff } from './goal/diff';
import { register as follow } from './goal/follow';
import { register as list } from './goal/list';
import { register as output } from './goal/output';
import { register as replay } from './goal/replay';
import { register as revert } from './goal/revert';
import { register as show } from './goal/show';
import { register as submit } from './goal/submit';
import { register as wait } from './goal/wait';

export function register(program: Command): void {
  const goal = program
    .command('goal')
    .description('submit, look at, cancel, revert and replay Goals');
  for (const add of [submit, list, show, wait, follow, diff, output, cancel, revert, replay])
    add(goal);
}
