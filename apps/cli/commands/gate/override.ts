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
import { chooseFlag, optionFor } from './choose';

interface Options {
  reason: string;
  digest?: string;
  choose?: string;
}

export function register(parent: Command): void {
  parent
    .command('override')
    .description('as an admin, approve in place of the people whom the rules ask')
    .argument('<id>')
    .requiredOption('--reason <text>', 'why; it stands out in the Receipt', nonEmpty)
    .option('--digest <digest>', 'the digest of the gate as you read it; needed without a terminal')
    .option(...chooseFlag)
    .action(async (id: string, { reason, digest, choose }: Options, command: Command) => {
      const api = await connect();
      const signed =
        digest === undefined ? await showAndConfirm(api, id, choose) : { digest, choice: choose };
      const gate = await api.gate.override.mutate({ id, reason, ...signed });
      print(command, gate, () =>
        renderAfterVote('Your override is on record', gate, colorsFor(process.stdout)),
      );
    });
}

async function showAndConfirm(
  api: Api,
  id: string,
  chosen: string | undefined,
): Promise<{ digest: string; choice: string | undefined }> {
  if (!hasTerminal()) {
    throw new CountersignError(
      'invalid',
      'An override names the digest of what you read, and there is no terminal here to show it on. ' +
        `Add --digest, which this prints with the gate: countersign gate show ${id}`,
    );
  }
  const { gate, diff } = await readGate(api, id);
  note(`${renderGate(gate, diff, colorsFor(process.stderr))}\n`);
  const option = await optionFor(gate, chosen);
  const label = option ? `Override the rules. ${option.label}` : 'Override the rules and approve';
  if (await askToConfirm(label)) return { digest: gate.digest, choice: option?.id };
  throw new CountersignError('refused', 'Nothing was overridden.');
}
