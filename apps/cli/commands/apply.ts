import { looseEnds } from '@countersign/workflows/rules/loose-ends';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { Command } from 'commander';
import { connect } from '../api/client';
import { describeProblem } from '../files/problem';
import { readDocuments } from '../files/read-documents';
import { note } from '../output';
import { applyDefinitions, noteMissingScripts } from '../submit/apply-definitions';
import { printChanges } from '../submit/print-changes';

export function register(program: Command): void {
  program
    .command('apply')
    .description('store the definitions in these files: all of them, or none')
    .argument('<file...>', 'YAML or JSON; - for standard input')
    .option('--dry-run', 'show what would change, and change nothing')
    .action(async (files: string[], options: { dryRun?: boolean }, command: Command) => {
      const dryRun = options.dryRun === true;
      const { definitions, goals } = await readDocuments(files);
      for (const goal of goals) {
        const message =
          'skipped the Goal, which is not a definition. `countersign run` submits one';
        note(`Note: ${describeProblem({ ...goal.place([]), message })}`);
      }
      noteMissingScripts(definitions);
      const changes =
        definitions.length > 0 ? await applyDefinitions(await connect(), definitions, dryRun) : [];
      printChanges(command, changes, dryRun);
      if (changes.length === 0) return;
      // The change stands whether or not this second look succeeds.
      const loose = await looseEnds(await connect(), changes).catch(() => []);
      for (const text of loose) note(`Note: ${visibleLine(text)}`);
    });
}
