import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { DefinitionChange, GoalView } from '@countersign/workflows/protocol/views';
import type { Command } from 'commander';
import { connectOrStart } from '../api/start-service';
import { dollars, names, nonEmpty, repeated } from '../arguments';
import { onlyGoal, readDocuments } from '../files/read-documents';
import { followGoal } from '../follow/follow-goal';
import { note } from '../output';
import { colorsFor } from '../render/colors';
import { renderChanges } from '../render/definitions';
import { exact } from '../render/layout';
import { renderSubmitted } from '../render/submitted';
import { applyDefinitions, noteMissingScripts } from '../submit/apply-definitions';
import { type GoalFlags, withFlagHint, withFlags } from '../submit/goal-flags';
import { goalFromTitle, isBehindFile, looksLikeFile } from '../submit/goal-from-title';
import { prepareGoal } from '../submit/prepare-goal';
import { printChanges } from '../submit/print-changes';
import { sendGoal } from '../submit/send-goal';

interface Options extends GoalFlags {
  dirty?: boolean;
  key?: string;
}

const examples = `
Examples:
  countersign run "Fix the failing test" --check "npm test"
  countersign run "Speed up the import" --arena claude,codex --trial --reviewer gemini
  countersign run goal.yaml

Exits 0 for adopted and unchanged, 1 for other outcomes, and 3 at a gate that is left open.`;

export function register(program: Command): void {
  program
    .command('run')
    .summary('submit a Goal, follow it, and decide its gates')
    .description(
      'Submit a Goal, follow it, and decide its gates here. A title works on the repository that ' +
        'you stand in, with the defaults in its countersign.yaml. Starts the service if none runs.',
    )
    .argument('<title-or-file>', 'what to do, in quotes, or a file with a Goal', nonEmpty)
    .option('--check <command>', 'a command that must pass (repeatable)', repeated)
    .option('--agent <name>', 'who does the work')
    .option('--fallback <name>', 'who takes over if the checks keep failing (repeatable)', repeated)
    .option('--arena <names>', 'several agents propose, and you choose: a,b,c or auto', names)
    .option(
      '--trial',
      'in an arena, each proposer also makes its change, and the checks run on each',
    )
    .option('--wait <duration>', "how long each of an arena's barriers stays open (default: 20m)")
    .option('--arena-reason <text>', 'why an arena needs more than four agents')
    .option('--reviewer <name>', 'an agent outside the team that reviews the change, or auto')
    .option('--risk <level>', 'low, medium or high; high needs a reviewer')
    .option(
      '--prefer <text>',
      'what the reviewer and you judge; it never blocks (repeatable)',
      repeated,
    )
    .option('--brief <text>', 'details for the agent')
    .option('--setup <command>', 'runs before the agent and before the checks; "" for none')
    .option(
      '--network <host>',
      'one more host that setup and agents may reach (repeatable)',
      repeated,
    )
    .option('--write <glob>', 'paths that may change (repeatable)', repeated)
    .option('--budget <usd>', 'the most to spend on models, in dollars', dollars)
    .option('--time <duration>', 'the most working time, such as 30m')
    .option('--attach <file>', 'a file for the agent to read (repeatable)', repeated)
    .option('--ref <ref>', 'the branch, tag or commit to start from')
    .option('--dirty', 'include your uncommitted changes in the base')
    .option('--key <key>', 'the same key gives the same Goal, so a retry is safe', nonEmpty)
    .option('--no-workspace', 'start from an empty folder')
    .allowExcessArguments()
    .addHelpText('after', examples)
    .action(async (argument: string, options: Options, command: Command) => {
      if (command.args.length > 1) {
        throw new CountersignError(
          'invalid',
          'run takes one title or one file. Put a title, and each command, in quotes:\n' +
            '  countersign run "Fix the failing test" --check "npm test"' +
            (options.arena ? "\nJoin an arena's agents with commas: --arena a,b" : ''),
        );
      }
      const submit = looksLikeFile(argument) ? submitFile : submitTitle;
      const goal = await submit(argument, options);
      if (Array.isArray(goal)) {
        printChanges(command, goal, false);
        return note('The Goal was not submitted. Run this again once the change is approved.');
      }
      note(`${renderSubmitted(goal, colorsFor(process.stderr))}\n`);
      await followGoal(command, goal);
    });
}

/** The Goal or, if the file's definitions wait at a gate, those. */
async function submitFile(file: string, options: Options): Promise<GoalView | DefinitionChange[]> {
  const documents = await readDocuments([file]);
  const source = withFlags(onlyGoal(file, documents), options, process.cwd());
  const prepared = await prepareGoal(source, options.dirty === true);
  noteMissingScripts(documents.definitions);
  const api = await connectOrStart();
  const changes = await applyDefinitions(api, documents.definitions, false);
  if (changes.some(({ gate }) => gate)) return changes;
  const changed = changes.filter(({ change }) => change !== 'unchanged');
  if (changed.length > 0) note(`${renderChanges(changed, false, colorsFor(process.stderr))}\n`);
  return sendGoal(api, prepared, options.key);
}

async function submitTitle(title: string, options: Options): Promise<GoalView> {
  const defaults = await goalFromTitle(title, options, process.cwd());
  const source = withFlags(defaults.goal, options, process.cwd());
  const prepared = await prepareGoal(source, options.dirty === true);
  const api = await connectOrStart();
  if (await isBehindFile(api, prepared.goal, defaults)) {
    const file = exact(defaults.file);
    prepared.notes.push(
      `${file} differs from the definitions in use. To use it: countersign apply ${file}`,
    );
  }
  if (!options.network && options.setup === undefined) prepared.notes.push(...defaults.advice);
  return sendGoal(api, prepared, options.key).catch((error: unknown) => {
    throw withFlagHint(error);
  });
}
