import type { GoalView } from '@countersign/workflows/protocol/views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { ReactNode } from 'react';
import { ButtonLink } from '../ui/button';
import { Notice } from '../ui/notice';
import { gateKindLabels, outcomeStates } from '../ui/states';
import { Paragraph } from '../ui/untrusted';

/** What a Goal waits for, and how it ended. */
export function Standing({ goal }: { goal: GoalView }): ReactNode {
  return (
    <div role="status" className="space-y-2 empty:hidden">
      {goal.paused && (
        <Notice tone="waiting">
          <p className="font-semibold">Paused, with its work kept</p>
          <p>{goal.paused.text}</p>
        </Notice>
      )}
      {goal.gates.map(({ id, kind, request, headline }) => (
        <Notice
          key={id}
          tone="waiting"
          action={
            <ButtonLink variant="primary" href={`/gates/${id}`}>
              Go to the gate
            </ButtonLink>
          }
        >
          <p className="font-semibold">
            {goal.status === 'running' ? 'The work goes on, with an open' : 'Waiting at the'}{' '}
            {gateKindLabels[kind].toLowerCase()} gate
          </p>
          <p>
            {request.kind === 'question' && `${request.agent} asks: `}
            {request.kind === 'action' && request.commit && `${request.commit.agent} asks: `}
            {visibleLine(headline)}
          </p>
        </Notice>
      ))}
      {goal.receipts.toReversed().map(({ number, outcome, reason }) => {
        const first = number === goal.receipts[0]?.number;
        // A follow-up outranks the first Receipt, which then no longer says how things stand.
        const tone = first && goal.reverted ? 'plain' : outcomeStates[outcome].tone;
        const link = (
          <ButtonLink href={`/goals/${goal.id}/receipt?number=${number}`}>
            {first ? 'See the Receipt' : 'See the follow-up'}
          </ButtonLink>
        );
        return (
          <Notice key={number} tone={tone} action={link}>
            <p className="font-semibold">
              {first ? '' : 'Follow-up: '}
              {outcomeStates[outcome].label}
            </p>
            <Paragraph>{reason}</Paragraph>
          </Notice>
        );
      })}
    </div>
  );
}
