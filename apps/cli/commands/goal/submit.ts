import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { Command } from 'commander';
import { connect } from '../../api/client';
import { nonEmpty } from '../../arguments';
import { onlyGoal, readDocuments } from '../../files/read-documents';
import { exitCodes, note, print } from '../../output';
import { colorsFor } from '../../render/colors';
import { renderStanding } from '../../render/goal';
import { renderPreflight } from '../../render/preflight';
import { awaitPreflight } from '../../submit/await-preflight';
import { prepareGoal } from '../../submit/prepare-goal';
import { sendGoal, uploadGoal } from '../../submit/send-goal';

interface Options {
  key?: string;
  dirty?: boolean;
  dryRun?: boolean;
}

export function register(parent: Command): void {
  parent
    .command('submit')
    .description('submit the Goal in a file, and return once it has passed its preflight')
    .argument('<file>', 'YAML or JSON; - for standard input')
    .option('--key <key>', 'the same key gives the same Goal, so a retry is safe', nonEmpty)
    .option('--dirty', 'include your uncommitted changes in the base')
    .option('--dry-run', 'only run the preflight, and exit 1 unless the Goal is ready')
    .action(async (file: string, options: Options, command: Command) => {
      const documents = await readDocuments([file]);
      const prepared = await prepareGoal(onlyGoal(file, documents), options.dirty === true);
      if (documents.definitions.length > 0) {
        note(
          `Note: only the Goal is submitted, to the agents as they are stored. To store the file's definitions: countersign apply ${visibleLine(file)}`,
        );
      }
      const api = await connect();
      if (options.dryRun) {
        const found = await api.goal.preflight.mutate({ goal: await uploadGoal(api, prepared) });
        if (found.verdict !== 'ready') process.exitCode = exitCodes.failed;
        return print(command, found, () => renderPreflight(found, colorsFor(process.stdout)));
      }
      const submitted = await sendGoal(api, prepared, options.key);
      const goal = await awaitPreflight(command, submitted);
      print(
        command,
        goal,
        () => `${visibleLine(goal.id)}\n${renderStanding(goal, colorsFor(process.stdout))}`,
      );
    });
}
