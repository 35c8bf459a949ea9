import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Command } from 'commander';
import { connect } from '../../api/client';
import { printDiff } from '../../render/print-diff';

export function register(parent: Command): void {
  parent
    .command('diff')
    .description("print the diff of a Goal's latest Artifact")
    .argument('<id>')
    .action(async (id: string, _options: unknown, command: Command) => {
      const api = await connect();
      const { artifact } = await api.goal.show.query({ id });
      if (!artifact) {
        throw new CountersignError(
          'not_found',
          `No agent has delivered a change for ${id}. See how it stands: countersign goal show ${id}`,
        );
      }
      const { text } = await api.goal.text.query({ id, digest: artifact.diff });
      await printDiff(command, artifact, text);
    });
}
