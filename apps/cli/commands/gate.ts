import type { Command } from 'commander';
import { register as diff } from './gate/diff';
import { register as list } from './gate/list';
import { register as override } from './gate/override';
import { register as show } from './gate/show';
import { register as vote } from './gate/vote';

export function register(program: Command): void {
  const gate = program.command('gate').description('see what waits for a decision, and vote');
  for (const add of [list, show, diff, vote, override]) add(gate);
}
