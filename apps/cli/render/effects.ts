import type { Effect } from '@countersign/workflows/protocol/effect';
import type { Evidence } from '@countersign/workflows/protocol/evidence';
import type { GoalView } from '@countersign/workflows/protocol/views';
import { effectAt, linkOf } from '@countersign/workflows/rules/step-wording';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { Colors } from './colors';
import { exact, indent, lines, table } from './layout';

function rowsOf(effect: Effect, colors: Colors): string[][] {
  const { status, step, detail, attempt, attestedBy } = effect;
  const paint = {
    confirmed: colors.green,
    acknowledged: colors.green,
    failed: colors.red,
    unknown: colors.yellow,
  }[status];
  const url = linkOf(effect);
  const notes = [
    attempt > 1 && `This was attempt ${attempt}.`,
    url && !detail.includes(url) && url,
  ];
  return [
    [
      attestedBy && status !== 'failed' ? colors.yellow('attested') : paint(status),
      exact(step.capability),
      visibleLine(detail, 1000),
    ],
    ...notes.flatMap((note) => (note ? [['', '', visibleLine(note, 1000)]] : [])),
  ];
}

export function renderEffects(effects: Effect[], colors: Colors): string {
  return indent(table(effects.flatMap((effect) => rowsOf(effect, colors))));
}

/** The plans that agents committed, and how far each has got. */
export function renderCommits({ commits, effects }: GoalView, colors: Colors): string {
  return lines(
    ...commits.map(({ commit, agent, turn, status, reason, steps }, position) => {
      const rows = steps.flatMap(({ capability, consequence }, index) => {
        const effect = effectAt(effects, commit, index);
        return effect
          ? rowsOf(effect, colors)
          : [[colors.dim('not run'), exact(capability), visibleLine(consequence)]];
      });
      return lines(
        `  ${position + 1}. ${exact(commit)}, by ${exact(agent)} in turn ${turn}: ${status.replace('_', ' ')}`,
        indent(lines(reason && visibleLine(reason, 1000), table(rows)), '     '),
      );
    }),
  );
}

/** Those that match a recorded read come first. */
export function renderCitations(evidence: Evidence[], colors: Colors): string {
  const citations = evidence.filter(({ kind }) => kind === 'citation');
  const rows = citations
    .toSorted((a, b) => Number(a.level === 'declared') - Number(b.level === 'declared'))
    .map(({ level, name, method }) => [
      (level === 'declared' ? colors.yellow : colors.green)(level),
      `${visibleLine(name)} ${colors.dim(`(${visibleLine(method)})`)}`,
    ]);
  return indent(table(rows));
}
