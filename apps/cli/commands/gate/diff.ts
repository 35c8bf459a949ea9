import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Command } from 'commander';
import { connect } from '../../api/client';
import { readGate } from '../../follow/read-gate';
import { readTrial } from '../../follow/read-trial';
import { print } from '../../output';
import { colorsFor } from '../../render/colors';
import { renderChanges } from '../../render/definitions';
import { printDiff } from '../../render/print-diff';

export function register(parent: Command): void {
  parent
    .command('diff')
    .description('print the whole diff that a gate is about')
    .argument('<id>')
    .option('--option <option>', 'at a select gate: whose trial, such as A')
    .action(async (id: string, { option }: { option?: string }, command: Command) => {
      const api = await connect();
      const { gate, diff } = await readGate(api, id);
      if (gate.arena || option !== undefined) {
        const trial = await readTrial(api, gate, option);
        return printDiff(command, trial.artifact, trial.diff);
      }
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
