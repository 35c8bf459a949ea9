import type { GoalView } from '@countersign/workflows/protocol/views';
import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApiClient } from '../client/api';
import { saveFile } from '../client/save-file';
import { Button } from '../ui/button';
import { Failure } from '../ui/labelled';

/** What `goal diff` writes into a pipe: the whole change, binary files too, for `git apply`. */
export function PatchDownload({ goal: { id, artifact } }: { goal: GoalView }): ReactNode {
  const client = useApiClient();
  const download = useMutation({
    mutationFn: (digest: string) => client.goal.text.query({ id, digest }),
    onSuccess: ({ text }) => saveFile(`${id}.patch`, text),
  });
  if (!artifact || artifact.files.length === 0) return null;
  const isCut = artifact.diffCut && !artifact.patch;
  return (
    <div className="space-y-2">
      <Button
        size="small"
        disabled={download.isPending}
        onClick={() => download.mutate(artifact.patch ?? artifact.diff)}
      >
        <Download /> {isCut ? 'Download the start of the diff' : 'Download the patch'}
      </Button>
      <Failure error={download.error} />
    </div>
  );
}
