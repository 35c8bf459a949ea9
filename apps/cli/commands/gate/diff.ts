import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Command } from 'commander';
import { connect } from '../../api/client';
import { readGate } from '../../follow/read-gate';
import { print } from '../../output';
import { colorsFor } from '../../render/colors';
import { renderChanges } from '../../render/definitions';
import { printDiff } from '../../render/print-diff';

export function register(parent: Command): void {
  parent
    .command('diff')
    .description('print the whole diff that a gate is about')
    .argument('<id>')
    .action(async (id: string, _options: unknown, command: Command) => {
      const { gate, diff } = await readGate(await connect(), id);
      if (gate.request.kind === 'change') {
        const { changes } = gate.request;
        return print(command, changes, () =>
          renderChanges(changes, true, colorsFor(process.stdout)),
        );
      }
      if (!gate.artifact || diff === null) {
        throw new CountersignError(
          'not_found',
          `${id} has no diff. Read it with: countersign gate show ${id}`,
        );
      }
      await printDiff(command, gate.artifact, diff);
    });
}
