import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Command } from 'commander';
import { connect } from '../../api/client';
import { print } from '../../output';
import { printDiff } from '../../render/print-diff';

export function register(parent: Command): void {
  parent
    .command('diff')
    .description("print the diff of a Goal's latest Artifact")
    .argument('<id>')
    .action(async (id: string, _options: unknown, command: Command) => {
      const api = await connect();
      const { artifact, outcome } = await api.goal.show.query({ id });
      if (!artifact && outcome === 'unchanged') {
        return print(command, { text: '', cut: false, files: [] }, () => '');
      }
      if (!artifact) {
        throw new CountersignError(
          'not_found',
          `No agent has delivered a change for ${id}. See how it stands: countersign goal show ${id}`,
        );
      }
      // A pipe gets what `git apply` can take. A person is spared the binary files' content.
      const whole = process.stdout.isTTY ? undefined : artifact.patch;
      const { text } = await api.goal.text.query({ id, digest: whole ?? artifact.diff });
      await printDiff(command, whole ? { ...artifact, diffCut: false } : artifact, text);
    });
}
