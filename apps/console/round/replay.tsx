import { plural } from '@countersign/workflows/rules/wording';
import { useMutation } from '@tanstack/react-query';
import { RotateCcw } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApiClient } from '../client/api';
import { Button } from '../ui/button';
import { Failure } from '../ui/labelled';
import { Notice } from '../ui/notice';
import { Section } from '../ui/page';
import { Paragraph } from '../ui/untrusted';

export function Replay({ id }: { id: string }): ReactNode {
  const client = useApiClient();
  const { data, error, isPending, mutate } = useMutation({
    mutationFn: () => client.watch.replay.query({ id }),
  });
  return (
    <Section title="Replay">
      <p className="text-muted text-sm">
        Judges this Round again from the evidence that it stored. Nothing is sent or changed.
      </p>
      <Button size="small" aria-disabled={isPending} onClick={() => isPending || mutate()}>
        <RotateCcw /> {isPending ? 'Judging…' : 'Judge it again'}
      </Button>
      <Failure error={error} />
      {data?.identical && (
        <Notice tone="good" role="status">
          Identical: {plural(data.decisions, 'decision')}, the findings and the acts.
        </Notice>
      )}
      {data?.identical === false && (
        <Notice tone="bad" role="alert">
          <p className="font-medium">Judged again, the Round comes out differently.</p>
          <Paragraph>{data.differences.join('\n')}</Paragraph>
        </Notice>
      )}
    </Section>
  );
}
