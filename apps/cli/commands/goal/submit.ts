import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { Command } from 'commander';
import { connect } from '../../api/client';
import { nonEmpty } from '../../arguments';
import { onlyGoal, readDocuments } from '../../files/read-documents';
import { note, print } from '../../output';
import { colorsFor } from '../../render/colors';
import { renderStanding } from '../../render/goal';
import { awaitPreflight } from '../../submit/await-preflight';
import { prepareGoal } from '../../submit/prepare-goal';
import { sendGoal } from '../../submit/send-goal';

export function register(parent: Command): void {
  parent
    .command('submit')
    .description('submit the Goal in a file, and return once it has passed its preflight')
    .argument('<file>', 'YAML or JSON; - for standard input')
    .option('--key <key>', 'the same key gives the same Goal, so a retry is safe', nonEmpty)
    .option('--dirty', 'include your uncommitted changes in the base')
    .action(async (file: string, options: { key?: string; dirty?: boolean }, command: Command) => {
      const documents = await readDocuments([file]);
      const prepared = await prepareGoal(onlyGoal(file, documents), options.dirty === true);
      if (documents.definitions.length > 0) {
        note(
          `Note: only the Goal is submitted, to the agents as they are stored. To store the file's definitions: countersign apply ${visibleLine(file)}`,
        );
      }
      const submitted = await sendGoal(await connect(), prepared, options.key);
      const goal = await awaitPreflight(command, submitted);
      print(
        command,
        goal,
        () => `${visibleLine(goal.id)}\n${renderStanding(goal, colorsFor(process.stdout))}`,
      );
    });
}
