import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { type Command, InvalidArgumentError } from 'commander';
import { connect } from '../../api/client';
import { nonEmpty } from '../../arguments';
import { exitCodes, print } from '../../output';
import { colorsFor } from '../../render/colors';
import { renderStanding } from '../../render/goal';
import { awaitPreflight } from '../../submit/await-preflight';
import { named } from './named';

interface Options {
  project: string;
  input?: Record<string, string>;
  key?: string;
}

export function register(parent: Command): void {
  named(parent, 'run')
    .description('start a Goal from a Playbook, and return once it has passed its preflight')
    .option('--input <name=value>', 'an input; repeat it for each', assignment)
    .option('--key <key>', 'the same key gives the same run, so a retry is safe', nonEmpty)
    .action(async (name: string, { project, input, key }: Options, command: Command) => {
      const api = await connect();
      const run = await api.playbook.run.mutate({ name, project, inputs: input, key });
      if (!run.goal) {
        if (run.status === 'skipped') process.exitCode = exitCodes.failed;
        const what = run.status === 'skipped' ? 'Skipped' : 'Queued';
        return print(
          command,
          { id: null, run },
          () => `${what}. ${visibleLine(run.reason ?? '', 2000)}`,
        );
      }
      const goal = await awaitPreflight(command, await api.goal.show.query({ id: run.goal }));
      print(
        command,
        { ...goal, run },
        () => `${visibleLine(goal.id)}\n${renderStanding(goal, colorsFor(process.stdout))}`,
      );
    });
}

function assignment(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError('Give NAME=VALUE.');
  if (Object.hasOwn(earlier, name)) throw new InvalidArgumentError('That input is given twice.');
  return { ...earlier, [name]: value };
}
