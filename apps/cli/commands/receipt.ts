import { verifyReceipt } from '@countersign/activities/ledger/verify-receipt';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { limits } from '@countersign/workflows/protocol/limits';
import { visibleLine, visibleText } from '@countersign/workflows/rules/visible-text';
import type { Command } from 'commander';
import { connect } from '../api/client';
import { positiveInteger } from '../arguments';
import { decodeText } from '../files/decode-text';
import { readBytes } from '../files/read-bytes';
import { exitCodes, print } from '../output';
import { colorsFor } from '../render/colors';
import { renderVerified } from '../render/receipt';

export function register(program: Command): void {
  const receipt = program.command('receipt').description('export and verify signed Receipts');

  receipt
    .command('export')
    .description("print a Goal's signed Receipt")
    .argument('<goal>')
    .option(
      '--number <number>',
      "another of the Goal's Receipts, such as a follow-up",
      positiveInteger,
    )
    .action(async (goal: string, { number }: { number?: number }) => {
      const { envelope } = await (await connect()).receipt.show.query({ goal, number });
      // The same bytes with or without --json: it is one JSON value either way.
      process.stdout.write(`${visibleText(JSON.stringify(envelope))}\n`);
    });

  receipt
    .command('key')
    .description("print the installation's public key")
    .action(async (_options: unknown, command: Command) => {
      const key = await (await connect()).receipt.key.query();
      print(command, key, () => visibleText(key.pem));
    });

  receipt
    .command('verify')
    .description('check an exported Receipt against a public key; needs no service')
    .argument('<file>', 'from `receipt export`; - for standard input')
    .requiredOption('--key <pem-file>', 'from `receipt key`')
    .action(async (file: string, { key }: { key: string }, command: Command) => {
      const result = verifyReceipt(await readText(file), await readText(key));
      const colors = colorsFor(process.stdout);
      if (!result.valid) process.exitCode = exitCodes.failed;
      print(command, result, () =>
        result.valid
          ? renderVerified(result, colors)
          : `${colors.red('✗')} This Receipt does not verify. ${visibleLine(result.problem, 1000)}`,
      );
    });
}

async function readText(path: string): Promise<string> {
  const bytes = await readBytes(path, limits.artifactBytes).catch((error: unknown) => {
    if (!(error instanceof CountersignError)) throw error;
    throw new CountersignError(error.code, `${path}: ${error.message}.`);
  });
  // PowerShell's `>` writes a byte order mark. Any other file is judged as it is, byte for byte.
  const decoded = /^(fffe|feff|efbbbf)/.test(bytes.toString('hex', 0, 3))
    ? decodeText(bytes)
    : null;
  return decoded && 'text' in decoded ? decoded.text : bytes.toString();
}
