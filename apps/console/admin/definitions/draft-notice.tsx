import type { ReactNode } from 'react';
import { Button } from '../../ui/button';
import { Confirm } from '../../ui/confirm';
import { Notice } from '../../ui/notice';
import type { Draft } from './use-draft';

/** Says so where the editor holds something other than the reader would take it for. */
export function DraftNotice({
  draft: { isRestored, isStale, discard },
}: {
  draft: Draft;
}): ReactNode {
  if (!isRestored && !isStale) return null;
  const action = (
    <Confirm
      trigger={<Button size="small">Discard the draft</Button>}
      title="Discard the draft?"
      label="Discard it"
      variant="danger"
      act={async () => discard()}
    >
      What you typed cannot be brought back.
    </Confirm>
  );
  return (
    <Notice tone={isStale ? 'waiting' : 'plain'} role="status" action={action}>
      {isStale
        ? 'This was changed after you began your draft. See what would change before you apply it.'
        : 'This is your draft from earlier. It has not been applied.'}
    </Notice>
  );
}
