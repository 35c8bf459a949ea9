import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Command } from 'commander';
import { type Api, connect } from '../../api/client';
import { nonEmpty } from '../../arguments';
import { askToConfirm, hasTerminal } from '../../follow/prompts';
import { readGate } from '../../follow/read-gate';
import { note, print } from '../../output';
import { renderAfterVote } from '../../render/approvals';
import { colorsFor } from '../../render/colors';
import { renderGate } from '../../render/gate';

export function register(parent: Command): void {
  parent
    .command('override')
    .description('as an admin, approve in place of the people whom the rules ask')
    .argument('<id>')
    .requiredOption('--reason <text>', 'why; it stands out in the Receipt', nonEmpty)
    .option('--digest <digest>', 'the digest of the gate as you read it; needed without a terminal')
    .action(async (id: string, options: { reason: string; digest?: string }, command: Command) => {
      const api = await connect();
      const digest = options.digest ?? (await showAndConfirm(api, id));
      const gate = await api.gate.override.mutate({ id, digest, reason: options.reason });
      print(command, gate, () =>
        renderAfterVote('Your override is on record', gate, colorsFor(process.stdout)),
      );
    });
}

async function showAndConfirm(api: Api, id: string): Promise<string> {
  if (!hasTerminal()) {
    throw new CountersignError(
      'invalid',
      'An override names the digest of what you read, and there is no terminal here to show it on. ' +
        `Add --digest, which this prints with the gate: countersign gate show ${id}`,
    );
  }
  const { gate, diff } = await readGate(api, id);
  note(`${renderGate(gate, diff, colorsFor(process.stderr))}\n`);
  if (await askToConfirm('Override the rules and approve')) return gate.digest;
  throw new CountersignError('refused', 'Nothing was overridden.');
}
