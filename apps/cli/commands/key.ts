import { findHome, type Home } from '@countersign/activities/service/home';
import type { Handover } from '@countersign/workflows/protocol/handover';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { Command } from 'commander';
import { print } from '../output';
import { paragraphs } from '../render/layout';

export function register(program: Command): void {
  program
    .command('key')
    .description('the key that signs Receipts')
    .command('rotate')
    .description('sign with a new key from now on; old Receipts still verify')
    .action(async (_options: unknown, command: Command) => {
      const home = findHome();
      const handover = await rotateIn(home);
      print(command, handover, () =>
        paragraphs(
          `Receipts from number ${handover.lastReceipt + 1} on are signed with ${handover.to}.`,
          `Copy ${visibleLine(home.signingKey, 1000)} to the data folder of any other worker, and take a new backup.\n` +
            'Give those who verify Receipts the output of: countersign receipt key',
        ),
      );
    });
}

async function rotateIn(home: Home): Promise<Handover> {
  const { rotateKey } = await import('@countersign/activities/ledger/rotate-key');
  const { openDatabase } = await import('@countersign/prisma/client');
  const { requireInstallation, withHomeDatabase } = await import('../service/home-database');
  requireInstallation(home);
  return withHomeDatabase(home, (url) => {
    const db = openDatabase(url);
    return rotateKey(db, home.signingKey).finally(() => db.$disconnect());
  });
}
