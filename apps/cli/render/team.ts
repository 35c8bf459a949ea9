import type { ArenaView, BidView } from '@countersign/workflows/protocol/arena-views';
import type { Contract, Grant, Handoff } from '@countersign/workflows/protocol/contract';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { formatLimit, plural } from '@countersign/workflows/rules/wording';
import type { Colors } from './colors';
import { exact, indent, lines, type Part, paragraphs, remark, section } from './layout';
import { describeEstimate } from './proposal';

/** The options at a `select` gate, each with the Contract that choosing it signs. */
export function renderBids({ bids, leftOut }: ArenaView, colors: Colors): string {
  const claims = leftOut.map(({ agent, role, reason }) =>
    remark(`${visibleLine(agent)} as ${visibleLine(role)}`, [reason], colors),
  );
  return paragraphs(
    section(
      'Options, and the Contract that each signs',
      lines(...bids.map((bid) => renderBid(bid, colors))),
      colors,
    ),
    section('Role claims that are in no option', lines(...claims), colors),
  );
}

function renderBid({ id, proposal, members, estimate, contract }: BidView, colors: Colors): string {
  const who = members.length > 1 ? `a team of ${members.length}` : 'its proposer alone';
  const guess = describeEstimate(estimate);
  return indent(
    lines(
      `${colors.bold(exact(id))}: Proposal ${exact(proposal)}, by ${who}${guess && colors.dim(` (estimated: ${guess})`)}`,
      renderContract(contract, colors),
    ),
  );
}

export function renderContract(contract: Contract, colors: Colors): string {
  const { members, reviewer, stop } = contract;
  const terms = [
    reviewer && `reviewed by ${visibleLine(reviewer)}`,
    plural(stop.repairs, 'repair round'),
  ];
  return lines(
    ...members.map((member) => renderMember(member, contract, colors)),
    colors.dim(`  ${terms.filter(Boolean).join('; ')}`),
  );
}

function renderMember(
  member: Contract['members'][number],
  contract: Contract,
  colors: Colors,
): string {
  const { agent, role, scope, dependsOn, grant, budget } = member;
  const writes = role === 'writer';
  const takeover = writes ? contract.takeover : member.takeover;
  const terms = [
    ...describeGrant(grant, writes),
    `${formatLimit(budget, 'usd')}, ${formatLimit(budget, 'time')}`,
    dependsOn.length > 0 && `after ${dependsOn.join(', ')}`,
    takeover.length > 0 && `if it fails, ${takeover.join(', then ')}`,
  ];
  const title = `${visibleLine(agent)} as ${visibleLine(role)}: ${colors.dim(exact(terms.filter(Boolean).join('; ')))}`;
  return remark(title, [scope], colors);
}

function describeGrant({ write, hosts, capabilities }: Grant, writes: boolean): Part[] {
  return [
    writes ? `writes ${write?.join(', ') ?? 'any path'}` : 'changes nothing',
    hosts.length > 0 && `reaches ${hosts.join(', ')}`,
    capabilities.length > 0 && `asks for ${capabilities.join(', ')}`,
  ];
}

export function renderHandoffs(handoffs: Handoff[], colors: Colors): Part {
  const said = handoffs.map(({ agent, role, summary }) =>
    remark(`${visibleLine(agent)} as ${visibleLine(role)}`, [summary], colors),
  );
  return section("Handoffs (the members' own words)", lines(...said), colors);
}
