import type { ChannelView } from '@countersign/workflows/protocol/delivery';
import { listed } from '@countersign/workflows/rules/wording';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Mail, MessageSquare, Webhook } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi } from '../../client/api';
import { useRefresh } from '../../client/use-refresh';
import { Button } from '../../ui/button';
import { Failure } from '../../ui/labelled';
import { Notice } from '../../ui/notice';
import { Ago } from '../../ui/time';
import { Badge } from '../../ui/tone';
import { Untrusted } from '../../ui/untrusted';

const media = {
  email: { Icon: Mail, word: 'Email' },
  slack: { Icon: MessageSquare, word: 'Slack' },
  webhook: { Icon: Webhook, word: 'Webhook' },
};

export function ChannelRow({ channel }: { channel: ChannelView }): ReactNode {
  const { project, name, recipients, failing, lastSentAt } = channel;
  const api = useApi();
  const refresh = useRefresh();
  const test = useMutation(api.delivery.test.mutationOptions(refresh));
  const resend = useMutation(api.delivery.resendFailing.mutationOptions(refresh));
  const { Icon, word } = media[channel.medium];
  const address = { project, channel: name };
  return (
    <li aria-label={name} className="space-y-2 px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <div className="min-w-0 flex-1 basis-64">
          <p className="flex items-center gap-2 font-medium">
            <Icon className="size-4 shrink-0 text-muted" />
            <span className="truncate">{name}</span>
            {failing > 0 && <Badge tone="bad" label={`${failing} failing`} />}
          </p>
          <p className="wrap-anywhere text-muted text-sm">
            {word} to{' '}
            <Untrusted>{recipients ? listed(recipients) : 'the people concerned'}</Untrusted>.{' '}
            {lastSentAt ? (
              <>
                Last sent <Ago at={lastSentAt} />.
              </>
            ) : (
              'Nothing sent yet.'
            )}
          </p>
          <p className="text-muted text-xs">{channel.events.join(', ')}</p>
        </div>
        <div className="flex gap-2">
          {failing > 0 && (
            <Button size="small" disabled={resend.isPending} onClick={() => resend.mutate(address)}>
              Send the failing again
            </Button>
          )}
          <Button size="small" disabled={test.isPending} onClick={() => test.mutate(address)}>
            Send a test
          </Button>
        </div>
      </div>
      <Failure error={test.error ?? resend.error} />
      {test.data?.map(({ id }) => (
        <TestResult key={id} id={id} />
      ))}
    </li>
  );
}

function TestResult({ id }: { id: string }): ReactNode {
  const { data } = useQuery(
    useApi().delivery.show.queryOptions(
      { id },
      { refetchInterval: ({ state }) => state.data?.status === 'pending' && 500 },
    ),
  );
  if (!data || data.status === 'pending') {
    return (
      <Notice tone="active" role="status">
        Sending the test…
      </Notice>
    );
  }
  const problem = data.error ?? data.reason;
  return (
    <Notice tone={problem ? 'bad' : 'good'} role="status">
      <p className="wrap-anywhere">
        <Untrusted>{problem ?? `The test was sent to ${data.recipient}.`}</Untrusted>
      </p>
    </Notice>
  );
}
