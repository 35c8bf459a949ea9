import type { GateView } from '@countersign/workflows/protocol/views';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { ChevronDown, ChevronRight, ChevronUp } from 'lucide-react';
import Link from 'next/link';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { useApi } from '../client/api';
import { useShortcuts } from '../client/use-shortcuts';
import { LastStep } from '../inbox/last-step';
import { SnoozeMenu } from '../inbox/snooze-menu';
import { Button } from '../ui/button';
import { Failure } from '../ui/labelled';
import { Heading } from '../ui/page';
import { gateKindLabels, gateStates } from '../ui/states';
import { Time } from '../ui/time';
import { Badge } from '../ui/tone';
import { Untrusted } from '../ui/untrusted';
import { useTriage } from './use-triage';

const steps = [
  { to: 'previous', label: 'Previous gate', key: 'k', Icon: ChevronUp },
  { to: 'next', label: 'Next gate', key: 'j', Icon: ChevronDown },
] as const;

function Stepper({ gateId }: { gateId: string }): ReactNode {
  const { inbox, step } = useTriage(gateId);
  useShortcuts({ j: () => step('next'), k: () => step('previous') });
  if (!inbox?.next) return null;
  const count = inbox.count.toLocaleString('en-US');
  return (
    <nav aria-label="Your other gates" className="flex items-center">
      <span className="mx-1 whitespace-nowrap text-xs tabular-nums">
        {inbox.place ? `${inbox.place.toLocaleString('en-US')} of ${count}` : `${count} left`}
      </span>
      {steps.map(({ to, label, key, Icon }) => (
        <Button
          key={to}
          variant="quiet"
          className="size-8 px-0!"
          aria-label={label}
          aria-keyshortcuts={key}
          title={`${label} (${key})`}
          disabled={!inbox[to]}
          onClick={() => step(to)}
        >
          <Icon />
        </Button>
      ))}
    </nav>
  );
}

function Snooze({
  gate,
  onSnooze,
}: {
  gate: GateView;
  onSnooze(until: string | null): void;
}): ReactNode {
  const [open, setOpen] = useState(false);
  useShortcuts({ s: () => setOpen(true) });
  return <SnoozeMenu gate={gate} open={open} onOpenChange={setOpen} onSnooze={onSnooze} />;
}

export function Header({ gate }: { gate: GateView }): ReactNode {
  const { id, status, snoozedUntil } = gate;
  const api = useApi();
  const router = useRouter();
  const queryClient = useQueryClient();
  const { address, moveOn } = useTriage(id);
  const snooze = useMutation(
    api.gate.snooze.mutationOptions({
      onSuccess: (snoozed) => {
        queryClient.setQueryData(api.gate.show.queryKey({ id }), snoozed);
        void queryClient.invalidateQueries(api.gate.inbox.pathFilter());
        if (snoozed.snoozedUntil) moveOn();
      },
    }),
  );
  useShortcuts({ u: () => router.push(address(null)) });
  return (
    <header className="mb-2.5 space-y-1 sm:mb-5 sm:space-y-2">
      <LastStep />
      <div className="flex h-6 items-center gap-1 text-muted text-sm">
        <Link href={address(null)} prefetch={false} className="link shrink-0">
          Inbox
        </Link>
        <ChevronRight className="size-3.5 shrink-0" />
        {gate.goal && (
          <span className="flex items-center gap-1 max-sm:hidden">
            <Link href={`/goals/${gate.goal}`} prefetch={false} className="link">
              Goal
            </Link>
            <ChevronRight className="size-3.5" />
          </span>
        )}
        <span className="mr-1 truncate">
          {gateKindLabels[gate.kind]}
          <span className="max-sm:hidden"> gate</span>
        </span>
        <span role="status" className="flex">
          <Badge {...gateStates[status]} />
        </span>
        <div className="-mr-2 ml-auto flex shrink-0 items-center print:hidden">
          {gate.cannotVote === null && (
            <Snooze gate={gate} onSnooze={(until) => snooze.mutate({ id, until })} />
          )}
          <Stepper gateId={id} />
        </div>
      </div>
      <Heading className="line-clamp-2">
        <Untrusted>{gate.title}</Untrusted>
      </Heading>
      {status === 'open' && snoozedUntil && (
        <p className="text-muted text-xs">
          You snoozed this until <Time at={snoozedUntil} format="short" />.
        </p>
      )}
      <Failure error={snooze.error} />
    </header>
  );
}
