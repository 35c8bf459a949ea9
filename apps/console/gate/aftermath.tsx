import type { GateView } from '@countersign/workflows/protocol/views';
import type { ReactNode } from 'react';
import { ButtonLink } from '../ui/button';
import { Notice } from '../ui/notice';
import { effectState, gateStates, outcomeStates } from '../ui/states';
import type { State } from '../ui/tone';
import { Paragraph } from '../ui/untrusted';

function whatIsHappening({ status, kind, goalStatus }: GateView): string {
  if (goalStatus === 'waiting') return 'The Goal now waits at another gate.';
  if (status === 'revised' && kind === 'select') return 'The agents are proposing again.';
  if (status === 'revised') return 'The agent is working on a new version.';
  if (status === 'approved' && (kind === 'adopt' || kind === 'action'))
    return 'Countersign is carrying it out.';
  if (status === 'approved' || status === 'answered') return 'The work goes on.';
  return 'The Receipt is being written.';
}

/** The Goal goes on after these gates, so its outcome says nothing about them. */
function ownOutcome(gate: GateView): (State & { text: string }) | null {
  const { request, status, effects, options, choice, reason } = gate;
  const state = gateStates[status];
  if (request.kind === 'unknown') {
    const chosen = options.find(({ id }) => id === choice);
    return chosen
      ? { tone: 'plain', label: 'Decided', text: `${chosen.label}.` }
      : { ...state, text: 'Nobody said whether it happened, so its outcome stays unknown.' };
  }
  if (request.kind !== 'action' || !(request.commit ?? request.plan.send)) return null;
  if (status !== 'approved')
    return { ...state, text: `None of its steps was run. ${reason ?? ''}` };
  const stuck = effects.find((effect) => ['failed', 'unknown'].includes(effect.status));
  if (stuck) return { ...effectState(stuck), text: `The plan stopped at step ${stuck.index + 1}.` };
  const total = request.plan.steps.length;
  if (effects.length >= total)
    return { tone: 'good', label: 'Carried out', text: 'What came of each step is below.' };
  const text = `${effects.length} of ${total} steps taken`;
  return gate.goalStatus === 'closed'
    ? { tone: 'waiting', label: 'Stopped', text: `The Goal ended with ${text}.` }
    : { tone: 'active', label: 'Approved', text: `${text} so far.` };
}

/** What came of a gate that has closed. */
export function Aftermath({ gate }: { gate: GateView }): ReactNode {
  const { status, supersededBy, receipt } = gate;
  if (status === 'open') return null;
  if (supersededBy) {
    const onward = (
      <ButtonLink variant="primary" href={`/gates/${supersededBy}`}>
        Go to the newer gate
      </ButtonLink>
    );
    return (
      <Notice tone="waiting" role="status" action={onward}>
        <p className="font-semibold">Superseded</p>
        <p>There is a newer version. Nothing on this page can be approved any more.</p>
      </Notice>
    );
  }
  if (!gate.goal) {
    const { tone, label } = gateStates[status];
    const outcome = status === 'approved' ? 'The change is made.' : 'Nothing was changed.';
    return (
      <Notice tone={tone} role="status">
        <p className="font-semibold">{label}</p>
        <Paragraph>{gate.reason ?? outcome}</Paragraph>
      </Notice>
    );
  }
  const own = ownOutcome(gate);
  if (own) {
    const onward = <ButtonLink href={`/goals/${gate.goal}`}>See the Goal</ButtonLink>;
    return (
      <Notice tone={own.tone} role="status" action={onward}>
        <p className="font-semibold">{own.label}</p>
        <Paragraph>{own.text}</Paragraph>
      </Notice>
    );
  }
  if (receipt) {
    const { tone, label } = outcomeStates[receipt.outcome];
    const onward = (
      <ButtonLink href={`/goals/${gate.goal}/receipt?number=${receipt.number}`}>
        See the Receipt
      </ButtonLink>
    );
    return (
      <Notice tone={tone} role="status" action={onward}>
        <p className="font-semibold">{label}</p>
        <Paragraph>{receipt.reason}</Paragraph>
      </Notice>
    );
  }
  const onward = <ButtonLink href={`/goals/${gate.goal}`}>Follow the Goal</ButtonLink>;
  return (
    <Notice tone={gate.goalStatus === 'waiting' ? 'plain' : 'active'} role="status" action={onward}>
      <p className="font-semibold">{gateStates[status].label}</p>
      <p>{whatIsHappening(gate)}</p>
    </Notice>
  );
}
