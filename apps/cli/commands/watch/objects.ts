import { ObjectStatus } from '@countersign/workflows/protocol/watch-state';
import { Feedback } from '@countersign/workflows/protocol/watch-views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { plural } from '@countersign/workflows/rules/wording';
import { Argument, type Command, Option } from 'commander';
import { connect } from '../../api/client';
import { readPages } from '../../api/paging';
import { positiveInteger } from '../../arguments';
import { print } from '../../output';
import { colorsFor } from '../../render/colors';
import { lines } from '../../render/layout';
import { renderObjects } from '../../render/watch';
import { aboutWatch, type InProject } from './project';

export function register(watch: Command): void {
  aboutWatch(watch, 'objects')
    .description('list the objects that have reached a level')
    .addOption(new Option('--status <status>', 'only these').choices(ObjectStatus.options))
    .option('--limit <count>', 'at most this many', positiveInteger, 50)
    .action(list);
  aboutObject(watch, 'ack')
    .description('acknowledge an object: it stays silent unless its level rises')
    .action(async (name: string, object: string, { project }: InProject, command: Command) => {
      const view = await (await connect()).watch.ack.mutate({ project, name, object });
      print(command, view, () => `Acknowledged ${visibleLine(object)}.`);
    });
  aboutObject(watch, 'close')
    .description('close an object: a new record of it is reported again')
    .action(async (name: string, object: string, { project }: InProject, command: Command) => {
      const view = await (await connect()).watch.close.mutate({ project, name, object });
      print(command, view, () => `Closed ${visibleLine(object)}.`);
    });
  aboutObject(watch, 'mark')
    .description("say whether an object's report was worth it")
    .addArgument(new Argument('<mark>').choices(Feedback.options))
    .action(markObject);
}

async function markObject(
  name: string,
  object: string,
  mark: Feedback,
  { project }: InProject,
  command: Command,
): Promise<void> {
  const api = await connect();
  const view = await api.watch.mark.mutate({ project, name, object, mark });
  const { suggestions } = await api.suggestion.list.query({ project, watch: name, status: 'open' });
  print(command, view, () =>
    lines(
      `Marked ${visibleLine(object)} as ${mark}.`,
      suggestions.length > 0 &&
        `The Watch has ${plural(suggestions.length, 'open suggestion')}: countersign watch suggestions ${name}`,
    ),
  );
}

function aboutObject(watch: Command, verb: string): Command {
  return aboutWatch(watch, verb).argument('<object>', 'as its record names it');
}

async function list(
  name: string,
  { limit, ...filter }: InProject & { status?: ObjectStatus; limit: number },
  command: Command,
): Promise<void> {
  const api = await connect();
  const objects = await readPages(async (paging) => {
    const page = await api.watch.objects.query({ ...filter, ...paging, name });
    return page.objects.map((view) => ({ id: view.object, ...view }));
  }, limit);
  print(command, objects, () => renderObjects(objects, colorsFor(process.stdout)));
}
