import type { Duty } from '@countersign/workflows/protocol/duty';
import type { TurnView } from '@countersign/workflows/protocol/views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { formatDuration, plural } from '@countersign/workflows/rules/wording';
import type { ReactNode } from 'react';
import { AgentWord } from '../ui/agent-word';
import { Disclosure } from '../ui/disclosure';
import { KeptOutput, Output } from '../ui/output';
import { Section } from '../ui/page';
import { turnStates } from '../ui/states';
import { Elapsed } from '../ui/time';
import { Badge } from '../ui/tone';
import { Paragraph } from '../ui/untrusted';

const dutyLabels = {
  propose: 'proposes',
  trial: 'makes its trial',
  challenge: 'challenges',
  bid: 'bids',
  write: 'writes',
  review: 'reviews',
};

type Outline = Pick<
  TurnView,
  | 'number'
  | 'duty'
  | 'agent'
  | 'status'
  | 'attempts'
  | 'sandbox'
  | 'startedAt'
  | 'endedAt'
  | 'problem'
>;

function describeDuty(duty: Duty): string {
  if (duty.kind === 'assist') return `as ${visibleLine(duty.role, 80)}`;
  const round = 'round' in duty && duty.round > 1 ? `, round ${duty.round}` : '';
  return dutyLabels[duty.kind] + round;
}

/** What is known of any turn, whether it is live or in a Receipt. */
export function TurnItem({ turn, children }: { turn: Outline; children?: ReactNode }): ReactNode {
  const { startedAt, endedAt, attempts, sandbox } = turn;
  return (
    <li className="break-inside-avoid space-y-2 px-3 py-2.5 text-sm">
      <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
        <h3 className="font-medium">
          <span className="mr-1 font-normal text-muted">Turn {turn.number}</span> {turn.agent}{' '}
          <span className="font-normal text-muted">{describeDuty(turn.duty)}</span>
        </h3>
        <Badge {...turnStates[turn.status]} />
        <p className="sm:ml-auto text-muted text-xs tabular-nums">
          {startedAt &&
            (endedAt ? (
              formatDuration(Date.parse(endedAt) - Date.parse(startedAt))
            ) : (
              <Elapsed since={startedAt} />
            ))}
          {attempts > 1 && ` · ${plural(attempts, 'attempt')}`}
          {sandbox === 'none' ? (
            <span className="text-waiting"> · no sandbox</span>
          ) : (
            sandbox && ` · ${sandbox}`
          )}
        </p>
      </div>
      {turn.problem && <Paragraph className="text-bad">{turn.problem}</Paragraph>}
      {children}
    </li>
  );
}

function Activity({ turn }: { turn: TurnView }): ReactNode {
  const { activity, activityCount, status } = turn;
  if (status === 'queued')
    return (
      <p className="text-muted">
        {turn.waiting?.text ?? 'It starts as soon as a worker has room.'} Waiting costs nothing.
      </p>
    );
  if (activity.length === 0) return null;
  const lines = <Output label={`Activity of turn ${turn.number}`}>{activity.join('\n')}</Output>;
  if (status === 'running') return lines;
  const extent = activityCount > activity.length ? `the last ${activity.length} of ` : '';
  return (
    <Disclosure label={`Activity (${extent}${plural(activityCount, 'line')})`}>{lines}</Disclosure>
  );
}

/** Proposals, Challenges, claims, Handoffs and reviews each have their own place. */
function isShownElsewhere({ duty, status }: TurnView): boolean {
  return status === 'completed' && duty.kind !== 'write';
}

function TurnList({ goalId, turns }: { goalId: string; turns: TurnView[] }): ReactNode {
  if (turns.length === 0) return null;
  return (
    <ol className="panel divide-y">
      {turns.map((turn) => (
        <TurnItem key={turn.number} turn={turn}>
          {turn.summary?.trim() && !isShownElsewhere(turn) && (
            <AgentWord agent={turn.agent} verb={turn.status === 'needs_input' ? 'asks' : 'says'}>
              {turn.summary}
            </AgentWord>
          )}
          <div className="empty:hidden">
            <Activity turn={turn} />
            {turn.output && <KeptOutput goalId={goalId} digest={turn.output} />}
          </div>
        </TurnItem>
      ))}
    </ol>
  );
}

export function Turns({ goalId, turns }: { goalId: string; turns: TurnView[] }): ReactNode {
  if (turns.length === 0) return null;
  const running = turns.filter(({ status }) => status === 'running').length;
  const folded = turns.filter(({ duty, status }) => 'round' in duty && status === 'completed');
  return (
    <Section title="Turns" aside={running > 1 && `${running} at work at once`}>
      {folded.length > 0 && (
        <Disclosure label={`${plural(folded.length, 'completed turn')} of the arena`}>
          <TurnList goalId={goalId} turns={folded} />
        </Disclosure>
      )}
      <TurnList goalId={goalId} turns={turns.filter((turn) => !folded.includes(turn))} />
    </Section>
  );
}
