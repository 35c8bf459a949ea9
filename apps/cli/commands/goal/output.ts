import type { GoalView } from '@countersign/workflows/protocol/views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { Command } from 'commander';
import { connect } from '../../api/client';
import { print } from '../../output';
import { colorsFor } from '../../render/colors';
import { paragraphs, quote, section } from '../../render/layout';

export function register(parent: Command): void {
  parent
    .command('output')
    .description("print what a Goal's agents, setup and checks printed")
    .argument('<id>')
    .action(async (id: string, _options: unknown, command: Command) => {
      const api = await connect();
      const outputs: { title: string; text: string }[] = [];
      for (const { title, digest } of keptOutputs(await api.goal.show.query({ id }))) {
        outputs.push({ title, ...(await api.goal.text.query({ id, digest })) });
      }
      const colors = colorsFor(process.stdout);
      const render = ({
        title,
        text,
      }: {
        title: string;
        text: string;
      }): ReturnType<typeof section> =>
        section(visibleLine(title), quote(text.trim() || '(nothing)', colors, Infinity), colors);
      print(
        command,
        outputs,
        () => paragraphs(...outputs.map(render)) || 'Nothing has been printed yet.',
      );
    });
}

/** In the order that it happened: the base, the turns, the latest Artifact. */
function keptOutputs({ turns, evidence }: GoalView): { title: string; digest: string }[] {
  const runs = (onBase: boolean): { title: string; digest: string }[] =>
    evidence.flatMap(({ kind, name, artifact, passed, run }) => {
      if (!run || onBase !== (artifact === null)) return [];
      const what = kind === 'setup' ? 'Setup' : `Check "${name}"`;
      const title = `${what} on the ${onBase ? 'base' : 'change'}: ${passed ? 'passed' : 'failed'}`;
      return [{ title, digest: run.output }];
    });
  const ofTurns = turns.flatMap(({ number, agent, status, output }) =>
    output ? [{ title: `Turn ${number} by ${agent}: ${status}`, digest: output }] : [],
  );
  return [...runs(true), ...ofTurns, ...runs(false)];
}
