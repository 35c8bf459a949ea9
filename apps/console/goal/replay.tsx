import type { Replay } from '@countersign/workflows/protocol/replay';
import { plural } from '@countersign/workflows/rules/wording';
import { useMutation } from '@tanstack/react-query';
import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApiClient } from '../client/api';
import { Button } from '../ui/button';
import { Disclosure } from '../ui/disclosure';
import { Fact, Facts } from '../ui/facts';
import { Failure } from '../ui/labelled';
import { Notice } from '../ui/notice';
import { Code, Untrusted } from '../ui/untrusted';

function Result({ replay: { verdicts, differences } }: { replay: Replay }): ReactNode {
  const { searches, plans, tokens, policies } = verdicts;
  const total = searches + plans + tokens + policies;
  if (total === 0 && differences.length === 0) {
    return (
      <Notice tone="plain" role="status">
        It has no recorded verdict to replay.
      </Notice>
    );
  }
  return (
    <Notice tone={differences.length === 0 ? 'good' : 'bad'} role="status">
      <p className="font-semibold">
        {differences.length === 0 ? 'No difference' : plural(differences.length, 'difference')} in{' '}
        {plural(total, 'verdict')}
      </p>
      <p>
        Policy {policies}, plan checks {plans}, tokens {tokens}, searches {searches}
      </p>
      {differences.map(({ code, at, message, recorded, replayed }) => (
        <div key={`${code} ${at} ${message}`} className="mt-2">
          <Untrusted>{`At ${at}: ${message}`}</Untrusted>
          {recorded && replayed && (
            <Disclosure label="Both verdicts">
              <Facts>
                <Fact label="Recorded">
                  <Code>{recorded}</Code>
                </Fact>
                <Fact label="Replayed">
                  <Code>{replayed}</Code>
                </Fact>
              </Facts>
            </Disclosure>
          )}
        </div>
      ))}
    </Notice>
  );
}

export function ReplayCheck({ id }: { id: string }): ReactNode {
  const client = useApiClient();
  // Asked for once, and not again at each of the Goal's events.
  const replay = useMutation({ mutationFn: () => client.goal.replay.query({ id }) });
  return (
    <div className="space-y-2">
      <Button size="small" disabled={replay.isPending} onClick={() => replay.mutate()}>
        <History /> Replay the verdicts
      </Button>
      <Failure error={replay.error} />
      {replay.data ? (
        <Result replay={replay.data} />
      ) : (
        <p className="text-muted text-xs/5">
          A replay reaches the kernel’s and policy’s verdicts again from the record. It calls no
          model and has no effect.
        </p>
      )}
    </div>
  );
}
