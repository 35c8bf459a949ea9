import { resolve } from 'node:path';
import { findHome } from '@countersign/activities/service/home';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { plural } from '@countersign/workflows/rules/wording';
import type { Command } from 'commander';
import { print } from '../output';
import { paragraphs } from '../render/layout';

export function register(program: Command): void {
  program
    .command('backup')
    .description("copy the database, Temporal's state and the keys; the service may be running")
    .argument('<folder>', 'a new or empty folder')
    .action(async (path: string, _options: unknown, command: Command) => {
      const folder = resolve(path);
      const { takeBackup } = await import('../backup/take-backup');
      const manifest = await takeBackup(findHome(), folder);
      print(command, { folder, ...manifest }, () =>
        paragraphs(
          `Backed up to ${visibleLine(folder, 1000)}, with ${plural(manifest.openGoals, 'open Goal')}.`,
          !manifest.files['temporal.db'] &&
            'It does not hold the state of an outside Temporal, which open Goals need.',
          "It holds the signing key and the owner's token, so keep it as private as they are.",
        ),
      );
    });
}
