import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import type { Command } from 'commander';

/** A subcommand about one Playbook. */
export function named(parent: Command, name: string): Command {
  return parent
    .command(name)
    .argument('<name>', "the Playbook's name")
    .option('--project <name>', 'its project', DEFAULT_PROJECT);
}
