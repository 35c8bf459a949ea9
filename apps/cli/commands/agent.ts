import type { Command } from 'commander';
import { register as certify } from './agent/certify';
import { register as list } from './agent/list';
import { register as order } from './agent/order';
import { register as rebuild } from './agent/rebuild';
import { register as show } from './agent/show';

export function register(program: Command): void {
  const agent = program.command('agent').description('certify agents, and see their records');
  for (const add of [list, show, order, certify, rebuild]) add(agent);
}
