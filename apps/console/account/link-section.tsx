import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { Button } from '../ui/button';
import { Command } from '../ui/command';
import { Failure } from '../ui/labelled';
import { Section } from '../ui/page';

export function LinkSection(): ReactNode {
  const made = useMutation(useApi().auth.link.mutationOptions());
  return (
    <Section title="Another browser or terminal">
      <p className="text-muted text-sm">
        A one-time link signs you in somewhere else. Whoever opens it first acts as you.
      </p>
      <div className="panel space-y-3 p-4">
        <Button disabled={made.isPending} onClick={() => made.mutate({})}>
          Make a sign-in link
        </Button>
        <Failure error={made.error} />
        {made.data && (
          <div role="status" className="space-y-1.5 text-sm">
            <p>Open it in the other browser:</p>
            <Command what="the link">{made.data.link}</Command>
            <p>Or run this at a terminal:</p>
            <Command>{`countersign login '${made.data.link}'`}</Command>
          </div>
        )}
      </div>
    </Section>
  );
}
