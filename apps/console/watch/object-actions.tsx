import type { ObjectView } from '@countersign/workflows/protocol/watch-views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { useMutation } from '@tanstack/react-query';
import { ThumbsDown, ThumbsUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApiClient } from '../client/api';
import { useRefresh } from '../client/use-refresh';
import type { Address } from '../pipeline/addresses';
import { Button } from '../ui/button';
import { Failure } from '../ui/labelled';

type Verb = 'ack' | 'close' | 'useful' | 'noise';

const look =
  'max-sm:min-h-10 max-sm:px-2.5 aria-pressed:border-accent aria-pressed:bg-accent-wash aria-pressed:text-accent';

/** A button that no longer applies stays in its place, so that the keyboard's focus does too. */
export function ObjectActions({ watch, item }: { watch: Address; item: ObjectView }): ReactNode {
  const client = useApiClient();
  const address = { project: watch.project, name: watch.name, object: item.object };
  const tend = useMutation({
    mutationFn(verb: Verb) {
      if (verb === 'ack') return client.watch.ack.mutate(address);
      if (verb === 'close') return client.watch.close.mutate(address);
      return client.watch.mark.mutate({ ...address, mark: verb });
    },
    ...useRefresh(),
  });
  const change = (verb: Verb, applies: boolean): Parameters<typeof Button>[0] => ({
    size: 'small',
    className: look,
    'aria-disabled': !applies,
    onClick: () => applies && tend.mutate(verb),
  });
  const mark = (verb: Verb): Parameters<typeof Button>[0] => ({
    ...change(verb, true),
    'aria-pressed': item.feedback === verb,
  });
  return (
    <div className="shrink-0 space-y-2">
      <fieldset aria-label={visibleLine(item.object, 80)} className="flex flex-wrap gap-1.5">
        <Button {...change('ack', item.status === 'open')}>Acknowledge</Button>
        <Button {...change('close', item.status !== 'closed')}>Close</Button>
        <Button {...mark('useful')}>
          <ThumbsUp /> Useful
        </Button>
        <Button {...mark('noise')}>
          <ThumbsDown /> Noise
        </Button>
      </fieldset>
      <Failure error={tend.error} />
    </div>
  );
}
