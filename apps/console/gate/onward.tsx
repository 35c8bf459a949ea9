import type { GateView } from '@countersign/workflows/protocol/views';
import { listed, plural } from '@countersign/workflows/rules/wording';
import { useQuery } from '@tanstack/react-query';
import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { ButtonLink } from '../ui/button';
import { ToneIcon } from '../ui/tone';
import { Untrusted } from '../ui/untrusted';
import { useTriage } from './use-triage';

/** Why the viewer has no ballot at an open gate. */
export function Standing({ gate }: { gate: GateView }): ReactNode {
  const { data: me } = useQuery(
    useApi().auth.me.queryOptions(undefined, { meta: { immutable: true } }),
  );
  if (!gate.votes.some(({ by }) => by.id === me?.person.id)) {
    return (
      <p className="text-sm">
        <span className="font-medium">You cannot vote here.</span> {gate.cannotVote}
      </p>
    );
  }
  const missing = gate.needs.reduce((sum, need) => sum + need.missing, 0);
  const names = gate.waitingFor.map(({ name }) => name);
  return (
    <p role="status" className="flex gap-2 text-sm">
      <ToneIcon tone="good" className="mt-0.5 size-4" />
      <span>
        <span className="font-medium">Your vote is counted.</span> The gate needs{' '}
        {plural(missing, 'more vote')}
        {names.length > 0 && <Untrusted>{`. Still to vote: ${listed(names)}`}</Untrusted>}.
      </span>
    </p>
  );
}

export function Onward({ gateId }: { gateId: string }): ReactNode {
  const { inbox, address } = useTriage(gateId);
  if (!inbox?.next) return null;
  return (
    <ButtonLink href={address(inbox.next)} prefetch={false} size="large" className="w-full">
      On to the next gate <ArrowRight />
    </ButtonLink>
  );
}
