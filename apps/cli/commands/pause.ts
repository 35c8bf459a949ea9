import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import { describeScope, scopeNamed } from '@countersign/workflows/rules/budget-scope';
import type { Command } from 'commander';
import { connect } from '../api/client';
import { print } from '../output';
import { renderPauses } from '../render/budget';
import { colorsFor } from '../render/colors';
import { paragraphs } from '../render/layout';

interface Options {
  project: string;
  reason?: string;
}

export function register(program: Command): void {
  scoped(program, 'pause')
    .description('stop model calls, turns and effects; no work is lost')
    .option('--reason <text>', 'shown to everyone whom it holds up')
    .action(async (scope: string, { project, reason }: Options, command: Command) => {
      const result = await (await connect()).pause.start.mutate({ scope, project, reason });
      const what = describeScope(scopeNamed(scope, project));
      print(command, result, () =>
        paragraphs(
          result.changed
            ? 'Running turns stop within seconds, and keep their work. Votes are still taken.'
            : `Nothing changed: ${what} was paused already.`,
          renderPauses(result.pauses, colorsFor(process.stdout)),
        ),
      );
    });
  scoped(program, 'resume')
    .description('lift a pause')
    .action(async (scope: string, { project }: Options, command: Command) => {
      const result = await (await connect()).pause.resume.mutate({ scope, project });
      const what = describeScope(scopeNamed(scope, project));
      print(command, result, () =>
        paragraphs(
          result.changed ? `Resumed ${what}.` : `Nothing changed: ${what} has no pause of its own.`,
          result.pauses.length > 0 && 'Still in force:',
          renderPauses(result.pauses, colorsFor(process.stdout)),
        ),
      );
    });
}

function scoped(program: Command, name: string): Command {
  return program
    .command(name)
    .argument(
      '[scope]',
      'organization, project:NAME, agent:NAME, playbook:NAME or watch:NAME',
      'organization',
    )
    .option('--project <name>', 'the project of an agent, a Playbook or a Watch', DEFAULT_PROJECT)
    .hook('preAction', (command) => {
      // Or `pause --project web` would stop, and `resume --project web` restart, everything.
      if (command.getOptionValueSource('project') !== 'cli') return;
      if (/^(?:agent|playbook|watch):/.test(command.args[0] ?? '')) return;
      command.error(
        `--project goes with agent:NAME, playbook:NAME or watch:NAME. For a whole project: countersign ${name} project:NAME`,
      );
    });
}
