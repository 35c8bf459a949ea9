import { Course } from '@countersign/workflows/protocol/round';
import { type Command, Option } from 'commander';
import { connect } from '../../api/client';
import { positiveInteger } from '../../arguments';
import { printRound, untilClosed } from '../../follow/follow-round';
import { exitCodes, print } from '../../output';
import { colorsFor } from '../../render/colors';
import { renderRoundReplay } from '../../render/round';
import { renderRounds, renderWatch, renderWatches } from '../../render/watch';
import { aboutWatch, type InProject } from './project';

export function register(watch: Command): void {
  watch
    .command('list')
    .description('list the Watches, with their latest Round')
    .option('--project <name>', "only this project's")
    .action(async ({ project }: Partial<InProject>, command: Command) => {
      const watches = await (await connect()).watch.list.query({ project });
      print(command, watches, () => renderWatches(watches, colorsFor(process.stdout)));
    });
  aboutWatch(watch, 'show')
    .description('show a Watch, with the coverage of each source')
    .action(async (name: string, { project }: InProject, command: Command) => {
      const view = await (await connect()).watch.show.query({ project, name });
      print(command, view, () => renderWatch(view, colorsFor(process.stdout)));
    });
  aboutWatch(watch, 'rounds')
    .description("list a Watch's Rounds, the newest first")
    .option('--limit <count>', 'at most this many, up to 500', positiveInteger, 20)
    .option('--before <number>', 'only those with a lower number', positiveInteger)
    .action(async (name: string, filter: InProject & { limit: number }, command: Command) => {
      const rounds = await (await connect()).watch.rounds.query({ ...filter, name });
      print(command, rounds, () => renderRounds(rounds, colorsFor(process.stdout)));
    });
  watch
    .command('round')
    .description('show a Round and its decisions, once it has closed')
    .argument('<id>', "the Round's id")
    .option('--object <text>', 'only objects whose name holds this, with all their reasons')
    .addOption(new Option('--chosen <course>', 'only these decisions').choices(Course.options))
    .option('--all', 'show every decision with all its reasons')
    .action(showRound);
  watch
    .command('replay')
    .description("judge a Round's recorded inputs again, and report any difference")
    .argument('<id>', "the Round's id")
    .action(async (id: string, _options: object, command: Command) => {
      const replay = await (await connect()).watch.replay.query({ id });
      if (!replay.identical) process.exitCode = exitCodes.failed;
      print(command, replay, () => renderRoundReplay(replay));
    });
}

async function showRound(
  id: string,
  { object, chosen, all }: { object?: string; chosen?: Course; all?: boolean },
  command: Command,
): Promise<void> {
  const api = await connect();
  await untilClosed(api, id);
  await printRound(api, command, { id, chosen, search: object }, all === true);
}
