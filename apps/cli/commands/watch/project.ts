import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import type { Command } from 'commander';

export interface InProject {
  project: string;
}

/** A command whose first argument names a Watch. */
export function aboutWatch(watch: Command, verb: string): Command {
  return watch
    .command(verb)
    .argument('<name>', "the Watch's name")
    .option('--project <name>', "the Watch's project", DEFAULT_PROJECT);
}
