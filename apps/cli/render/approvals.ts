import type { Override } from '@countersign/workflows/protocol/gate';
import type { GateView, Need } from '@countersign/workflows/protocol/views';
import { describeAsk, describeRule, describeRuling } from '@countersign/workflows/rules/gate-rules';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { listed } from '@countersign/workflows/rules/wording';
import type { Colors } from './colors';
import { exact, indent, lines, type Part } from './layout';

/** Each rule that asked and how far it has got, or what decided the gate in place of votes. */
export function renderApprovals(gate: GateView, colors: Colors): string {
  const { status, needs, asks, rules, override, waitingFor } = gate;
  const asked =
    status === 'open'
      ? needs.map((need) => renderNeed(need, colors))
      : asks.map((ask) => exact(`${describeRule(ask)} asked ${describeAsk(ask)}`));
  const waiting = waitingFor.map(({ email }) => email);
  return indent(
    lines(
      ...asked,
      waiting.length > 0 && exact(`Still to vote: ${listed(waiting, 10)}`),
      status === 'approved' && rules.length > 0 && exact(describeRuling('Allowed', rules)),
      renderReason(gate, colors),
      override && colors.red(colors.bold(describeOverride(override))),
    ),
  );
}

/** A selection has a reason however it went. Where people gave it, it is shown with their votes. */
function renderReason({ kind, status, reason, votes, override }: GateView, colors: Colors): Part {
  if (!reason) return null;
  const text = visibleLine(reason, 2000);
  if (kind !== 'select') return colors.red(text);
  if (override || votes.some(({ comment }) => comment !== '' && reason.includes(comment)))
    return null;
  return status === 'approved' ? text : colors.red(text);
}

export function describeOverride({ by, reason }: Override): string {
  return `OVERRIDE by ${visibleLine(by.email)}: ${visibleLine(reason, 2000)}`;
}

function renderNeed(need: Need, colors: Colors): Part {
  const { signed, missing, escalated, escalate } = need;
  const progress = [
    signed.length > 0 && exact(`signed by ${signed.map(({ email }) => email).join(', ')}`),
    missing > 0 ? colors.yellow(`${missing} more needed`) : colors.green('met'),
    escalated && escalate && exact(`escalated to ${escalate.to.join(', ')}`),
  ];
  const asks = exact(`${describeRule(need)} asks ${describeAsk(need)}`);
  return `${asks}: ${progress.filter(Boolean).join('; ')}`;
}

/** Where a gate stands after a vote or an override, and what to do next. */
export function renderAfterVote(done: string, gate: GateView, colors: Colors): string {
  const isPlain = gate.status !== 'open' && !renderReason(gate, colors) && !gate.override;
  return lines(
    `${done}, and ${exact(gate.id)} is ${gate.status}.`,
    !isPlain && renderApprovals(gate, colors),
    gate.goal
      ? `See what comes of it: countersign goal follow ${exact(gate.goal)}`
      : gate.status === 'approved' && 'The change is made.',
  );
}
