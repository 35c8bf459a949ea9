import type { GateKind } from '@countersign/workflows/protocol/gate';
import type { GateSummary } from '@countersign/workflows/protocol/views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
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
import { Badge, ToneIcon, toneText } from '../ui/tone';
import { addressOf, useNarrowing } from './narrowing';
import { signalsOf } from './signals';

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

function Signals({ gate }: { gate: GateSummary }): ReactNode {
  return (
    <p className="col-span-2 flex flex-wrap gap-x-3 text-xs/5 empty:hidden lg:col-span-1 lg:col-start-2 lg:row-span-2 lg:row-start-1 lg:content-start lg:pt-px">
      {signalsOf(gate.request).map(({ tone, label }) => (
        <span key={label} className={`flex items-center gap-1 ${toneText[tone]}`}>
          <ToneIcon tone={tone} className="size-3" />
          {label}
        </span>
      ))}
      {gate.snoozedUntil && gate.status === 'open' && (
        <span className="text-muted">
          Snoozed until <Time at={gate.snoozedUntil} format="short" />
        </span>
      )}
    </p>
  );
}

export function GateRow({ gate }: { gate: GateSummary }): ReactNode {
  const Icon = icons[gate.kind];
  const { request } = gate;
  return (
    <RowLink href={addressOf(gate.id, useNarrowing())}>
      <Icon className="mt-0.75 size-4 shrink-0 text-muted" />
      <div className="grid min-w-0 flex-1 grid-cols-[minmax(0,1fr)_auto] gap-x-4 lg:grid-cols-[minmax(0,1fr)_9.5rem_9.5rem]">
        <p className="line-clamp-2 font-medium max-lg:col-span-2 sm:line-clamp-1">
          {visibleLine(gate.title)}
        </p>
        <span className="flex h-5.5 items-center justify-end text-muted text-xs max-lg:order-1 lg:col-start-3">
          {gate.status === 'open' ? (
            <TimeLeft until={gate.expiresAt} />
          ) : (
            <Badge {...gateStates[gate.status]} />
          )}
        </span>
        <p className="col-span-2 truncate text-muted text-sm lg:col-span-1">
          {gateKindLabels[gate.kind]} · {request.kind === 'question' && `${request.agent} asks: `}
          {request.kind === 'action' && request.commit && `${request.commit.agent} asks: `}
          {visibleLine(gate.headline)}
        </p>
        <Signals gate={gate} />
        <p className="flex items-center gap-1 text-muted text-xs/5 lg:col-start-3 lg:justify-end">
          <span className="truncate">
            {gate.project !== 'default' && `${gate.project} · `}
            {visibleLine(gate.requester.name)}
          </span>{' '}
          · <Ago at={gate.openedAt} />
        </p>
      </div>
    </RowLink>
  );
}
