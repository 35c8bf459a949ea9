import type { Absentee } from '@countersign/workflows/protocol/arena';
import type { ArenaView, ProposalView } from '@countersign/workflows/protocol/arena-views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { plural } from '@countersign/workflows/rules/wording';
import type { Colors } from './colors';
import { describeFiles } from './diff';
import { exact, indent, lines, type Part, paragraphs, remark, section, table } from './layout';
import { describeProposalCost, describeTrial } from './proposal';

/** The Proposals in one table, and who gave no answer. */
export function renderComparison(arena: ArenaView, colors: Colors): string {
  const title = `Proposals compared${arena.round > 1 ? `, round ${arena.round}` : ''}`;
  return paragraphs(
    section(title, renderTable(arena, colors), colors),
    section('Absent', renderAbsent(arena.absent, colors), colors),
  );
}

function renderTable({ proposals, challenges, authorsHidden }: ArenaView, colors: Colors): Part {
  if (proposals.length === 0) return null;
  const standings: Record<ProposalView['standing'], string> = {
    open: '',
    selected: colors.green('selected'),
    lost: colors.dim('lost'),
  };
  const rows = proposals.map((proposal) => [
    colors.bold(exact(proposal.id)),
    visibleLine(proposal.agent),
    describeTrial(proposal.trial, colors),
    proposal.trial ? describeFiles(proposal.trial.change.files) : '-',
    describeProposalCost(proposal),
    String(challenges.filter((challenge) => challenge.proposal === proposal.id).length),
    standings[proposal.standing],
  ]);
  const titles = ['', 'by', 'trial', 'size', 'cost', 'challenges'];
  return indent(
    lines(
      table([titles.map((title) => title && colors.dim(title)), ...rows]),
      authorsHidden && colors.dim('The authors are hidden until this is decided.'),
    ),
  );
}

function renderAbsent(absent: Absentee[], colors: Colors): string {
  return lines(
    ...absent.map(({ agent, barrier, cause, reason }) =>
      remark(
        colors.yellow(`${visibleLine(agent)}, at the ${barrier} barrier: ${cause}`),
        [reason],
        colors,
      ),
    ),
  );
}

/** The barrier that is open, and how many have answered. */
export function describeOpenBarrier({ barriers }: ArenaView): string | null {
  const open = barriers.find(({ closedBy }) => closedBy === null);
  if (!open) return null;
  return `${open.kind} barrier, ${open.answered.length} of ${plural(open.asked.length, 'answer')}`;
}
