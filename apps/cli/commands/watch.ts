import type { Command } from 'commander';
import { register as objects } from './watch/objects';
import { register as push } from './watch/push';
import { register as run } from './watch/run';
import { register as show } from './watch/show';
import { register as suggestions } from './watch/suggestions';

export function register(program: Command): void {
  const watch = program
    .command('watch')
    .description('run Watches, and see and tend what they found');
  for (const add of [run, show, push, objects, suggestions]) add(watch);
}
