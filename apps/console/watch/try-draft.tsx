import type { Definition } from '@countersign/workflows/protocol/definitions';
import { useMutation } from '@tanstack/react-query';
import { FlaskConical } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { roundPath } from '../pipeline/addresses';
import { Button } from '../ui/button';
import { Failure } from '../ui/labelled';

/** Holds a dry run of the Watch in an editor, without applying it. */
export function TryDraft({ definitions }: { definitions: Definition[] }): ReactNode {
  const router = useRouter();
  const run = useMutation(
    useApi().watch.run.mutationOptions({ onSuccess: ({ id }) => router.push(roundPath(id)) }),
  );
  const draft = definitions.find((definition) => definition.kind === 'watch');
  if (!draft) return null;
  const { project, name } = draft;
  return (
    <div className="space-y-2">
      <Button
        disabled={run.isPending}
        onClick={() => run.mutate({ project, name, draft, dryRun: true })}
      >
        <FlaskConical /> See what this draft would decide
      </Button>
      <Failure error={run.error} />
    </div>
  );
}
