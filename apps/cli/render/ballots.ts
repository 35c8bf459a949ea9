import type { GateOption } from '@countersign/workflows/protocol/gate';
import type { GateView } from '@countersign/workflows/protocol/views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { Colors } from './colors';
import { exact, lines, type Part } from './layout';

/** Every way to vote: where a gate has options, each takes the place of the plain approval. */
export function ballotsOf(gate: GateView): (GateView['choices'][number] & { choice?: string })[] {
  const { choices, options } = gate;
  return choices.flatMap((one) =>
    one.verb === 'approve' && options.length > 0
      ? options.map((option) => ({ ...one, label: labelOf(gate, option), choice: option.id }))
      : one,
  );
}

/** At a `select` gate the option's own label is an agent's words, so ours come first. */
export function labelOf({ kind }: GateView, { id, agent, label }: GateOption): string {
  return kind === 'select' ? `Select ${id}, by ${agent}: “${visibleLine(label, 60)}”` : label;
}

/** The exact commands that decide an open gate. */
export function renderVoteCommands(gate: GateView, colors: Colors): Part {
  if (gate.status !== 'open') return null;
  const named = `${exact(gate.id)} --digest ${gate.digest}`;
  if (gate.cannotVote) {
    const ids = gate.options.map(({ id }) => exact(id)).join('|');
    return lines(
      `You cannot vote here. ${visibleLine(gate.cannotVote, 1000)}`,
      gate.canOverride && colors.dim('As an admin you can override it, which stays on record:'),
      gate.canOverride &&
        `  countersign gate override ${named}${ids && ` --choose ${ids}`} --reason "…"`,
    );
  }
  return lines(
    ...ballotsOf(gate).flatMap(({ verb, choice, label, needsComment }) => [
      colors.dim(`${visibleLine(label)}:`),
      `  countersign gate ${verb} ${named}${choice ? ` --choose ${exact(choice)}` : ''}${needsComment ? ' --comment "…"' : ''}`,
    ]),
  );
}
