import type { GateKind } from '@countersign/workflows/protocol/gate';
import type { GateSummary } from '@countersign/workflows/protocol/views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { plural } from '@countersign/workflows/rules/wording';
import {
  CircleQuestionMark,
  Coins,
  Columns3,
  FileCog,
  GitPullRequestArrow,
  type LucideIcon,
  MessageCircleQuestionMark,
  Play,
  Zap,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { RowLink } from '../ui/rows';
import { gateKindLabels, gateStates } from '../ui/states';
import { Ago, Time, TimeLeft } from '../ui/time';
import { Badge } from '../ui/tone';

const icons: Record<GateKind, LucideIcon> = {
  select: Columns3,
  adopt: GitPullRequestArrow,
  action: Zap,
  unknown: CircleQuestionMark,
  question: MessageCircleQuestionMark,
  budget: Coins,
  submit: Play,
  change: FileCog,
};

function ChecksNote({ request }: Pick<GateSummary, 'request'>): ReactNode {
  if (request.kind !== 'adopt') return null;
  const { checks, editedTests } = request;
  if (checks.length === 0) return <span className="text-waiting"> · No checks</span>;
  const passed = checks.filter((check) => check.after === 'passed').length;
  return (
    <>
      {' · '}
      <span className={passed === checks.length ? 'text-good' : 'text-bad'}>
        {passed === checks.length
          ? `${plural(passed, 'check')} passed`
          : `${passed} of ${checks.length} checks passed`}
      </span>
      {editedTests.length > 0 && <span className="text-waiting"> · Edits tests</span>}
    </>
  );
}

function ObjectionsNote({ request }: Pick<GateSummary, 'request'>): ReactNode {
  if (request.kind === 'select') {
    const challenges = request.proposals.flatMap((proposal) => proposal.challenges);
    return ` · ${plural(challenges.length, 'Challenge')}`;
  }
  if (request.kind !== 'adopt') return null;
  return (
    <>
      {request.review?.verdict === 'fail' && <span className="text-bad"> · Failed its review</span>}
      {request.dissent && <span className="text-waiting"> · Open dissent</span>}
    </>
  );
}

export function GateRow({ gate }: { gate: GateSummary }): ReactNode {
  const Icon = icons[gate.kind];
  const { request } = gate;
  return (
    <RowLink href={`/gates/${gate.id}`}>
      <Icon className="mt-0.75 size-4 shrink-0 text-muted" />
      <div className="min-w-0 flex-1">
        <div className="flex items-start justify-between gap-3">
          <p className="line-clamp-2 font-medium sm:line-clamp-1">{visibleLine(gate.title)}</p>
          <span className="flex h-5.5 shrink-0 items-center text-muted text-xs">
            {gate.status === 'open' ? (
              <TimeLeft until={gate.expiresAt} />
            ) : (
              <Badge {...gateStates[gate.status]} />
            )}
          </span>
        </div>
        <p className="truncate text-muted text-sm">
          {request.kind === 'question' && `${request.agent} asks: `}
          {request.kind === 'action' && request.commit && `${request.commit.agent} asks: `}
          {visibleLine(gate.headline)}
        </p>
        <p className="mt-0.5 text-muted text-xs">
          {gateKindLabels[gate.kind]} · {visibleLine(gate.requester.name)} ·{' '}
          <Ago at={gate.openedAt} />
          <ChecksNote request={request} />
          <ObjectionsNote request={request} />
          {gate.snoozedUntil && gate.status === 'open' && (
            <>
              {' '}
              · Snoozed until <Time at={gate.snoozedUntil} format="short" />
            </>
          )}
        </p>
      </div>
    </RowLink>
  );
}
