import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import { SuggestionStatus, type SuggestionView } from '@countersign/workflows/protocol/suggestion';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { type Command, Option } from 'commander';
import { connect } from '../../api/client';
import { positiveInteger } from '../../arguments';
import { print } from '../../output';
import { type Colors, colorsFor } from '../../render/colors';
import { indent, lines, paragraphs } from '../../render/layout';

export function register(watch: Command): void {
  watch
    .command('suggestions')
    .description('list what Watches suggest about gaps that recur')
    .argument('[name]', "only this Watch's")
    .option('--project <name>', "the Watch's project", DEFAULT_PROJECT)
    .addOption(new Option('--status <status>', 'only these').choices(SuggestionStatus.options))
    .option('--limit <count>', 'at most this many', positiveInteger, 50)
    .action(list);
  watch
    .command('accept')
    .description("open a suggestion's change gate")
    .argument('<suggestion>', 'its id')
    .option('--agent <name>', 'for a tool: the agent that drafts it')
    .action(async (id: string, { agent }: { agent?: string }, command: Command) => {
      const view = await (await connect()).suggestion.accept.mutate({ id, agent });
      print(command, view, () => render(view, colorsFor(process.stdout)));
    });
  watch
    .command('dismiss')
    .description('dismiss a suggestion')
    .argument('<suggestion>', 'its id')
    .action(async (id: string, _options: object, command: Command) => {
      const view = await (await connect()).suggestion.dismiss.mutate({ id });
      print(command, view, () => `Dismissed ${view.id}.`);
    });
}

async function list(
  watch: string | undefined,
  filter: { project: string; status?: SuggestionStatus; limit: number },
  command: Command,
): Promise<void> {
  const { suggestions } = await (await connect()).suggestion.list.query({ ...filter, watch });
  const colors = colorsFor(process.stdout);
  print(
    command,
    suggestions,
    () => paragraphs(...suggestions.map((view) => render(view, colors))) || 'No suggestions.',
  );
}

function render(
  { id, watch, status, title, summary, remedy, gate, goal }: SuggestionView,
  colors: Colors,
): string {
  const details = lines(
    visibleLine(summary),
    status === 'open' && colors.dim(`To accept it: countersign watch accept ${id}`),
    status === 'waiting' && gate && `It waits at a gate: countersign gate show ${gate.id}`,
    status === 'accepted' &&
      remedy.kind === 'parameter' &&
      colors.dim(
        `Put it in your file too, or the next apply undoes it: countersign get watch ${watch}`,
      ),
    goal && `Its Goal: ${goal.url}`,
  );
  return lines(`${id}  ${status}  ${visibleLine(title)}`, indent(details));
}
