import type { Command } from 'commander';
import { register as list } from './playbook/list';
import { register as run } from './playbook/run';
import { register as runs } from './playbook/runs';
import { register as save } from './playbook/save';
import { register as show } from './playbook/show';

export function register(program: Command): void {
  const playbook = program.command('playbook').description('run, look at and save Playbooks');
  for (const add of [run, list, show, runs, save]) add(playbook);
}
