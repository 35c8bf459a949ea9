import { resolve } from 'node:path';
import { findHome } from '@countersign/activities/service/home';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { plural } from '@countersign/workflows/rules/wording';
import type { Command } from 'commander';
import { print } from '../output';
import { paragraphs } from '../render/layout';

export function register(program: Command): void {
  program
    .command('restore')
    .description('fill a new data folder from a backup')
    .argument('<folder>', 'from `backup`')
    .action(async (path: string, _options: unknown, command: Command) => {
      const home = findHome();
      const { restoreBackup } = await import('../backup/restore-backup');
      const manifest = await restoreBackup(home, resolve(path));
      const { takenAt, openGoals } = manifest;
      print(command, { home: home.root, ...manifest }, () =>
        paragraphs(
          `Restored the backup of ${takenAt} into ${visibleLine(home.root, 1000)}, with ${plural(openGoals, 'open Goal')}.`,
          openGoals > 0 &&
            'Their effects may have happened since, so each is read back before it is made. Where that is not possible, a gate asks.',
          'Stop the service that the backup came from, then run: countersign up',
        ),
      );
    });
}
