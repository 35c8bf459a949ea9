import type { Command } from 'commander';
import { register as certify } from './agent/certify';

export function register(program: Command): void {
  const agent = program.command('agent').description('certify agents, and see their records');
  for (const add of [certify]) add(agent);
}
