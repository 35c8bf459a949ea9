import type { InboxPlace } from '@countersign/workflows/protocol/inbox';
import { useQuery, useQueryClient } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { useApi } from '../client/api';
import { addressOf, useNarrowing } from '../inbox/narrowing';

interface Triage {
  inbox: InboxPlace | undefined;
  /** A gate's address, or with `null` the Inbox's, with the filters kept. */
  address(gateId: string | null): string;
  step(to: 'previous' | 'next'): void;
  /** After a vote or a snooze: to the next gate, or to the Inbox if none is left. */
  moveOn(): void;
}

/** The way from one gate through the others that wait for the viewer. */
export function useTriage(gateId: string): Triage {
  const router = useRouter();
  const queryClient = useQueryClient();
  const narrowing = useNarrowing();
  // What was next at an earlier visit may have been decided since.
  const options = useApi().gate.inbox.queryOptions({ ...narrowing, at: gateId }, { gcTime: 0 });
  const { data: inbox } = useQuery(options);

  function go(asked: Promise<InboxPlace>, to: (place: InboxPlace) => string | null): void {
    // With no answer the person stays, and the banner says that the service is out of reach.
    void asked
      .then(to, () => null)
      .then((address) => {
        if (address && location.pathname === `/gates/${gateId}`) router.push(address);
      });
  }

  return {
    inbox,
    address: (id) => addressOf(id, narrowing),
    step: (to) =>
      go(
        queryClient.ensureQueryData(options),
        (place) => place[to] && addressOf(place[to], narrowing),
      ),
    moveOn: () =>
      go(queryClient.fetchQuery(options), ({ next }) =>
        addressOf(next, { ...narrowing, after: gateId }),
      ),
  };
}
