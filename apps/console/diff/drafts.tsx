import type { GateView } from '@countersign/workflows/protocol/views';
import { plural } from '@countersign/workflows/rules/wording';
import type { ReactNode } from 'react';
import { Button } from '../ui/button';
import { Disclosure } from '../ui/disclosure';
import { LineCommentList } from './line-comment-list';
import { useLineComments } from './use-line-comments';

/** What will become of the viewer's line comments, or that they were never sent. */
export function Drafts({
  gate,
}: {
  gate: Pick<GateView, 'id' | 'status' | 'cannotVote'>;
}): ReactNode {
  const { drafts, clear } = useLineComments(gate.id);
  if (drafts.length === 0) return null;
  const count = plural(drafts.length, 'line comment');
  const list = (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section aria-label="Your drafts" tabIndex={0} className="max-h-[30dvh] overflow-y-auto">
      <LineCommentList comments={drafts} />
    </section>
  );
  if (gate.status === 'open' && gate.cannotVote === null) {
    return (
      <div className="text-sm">
        <Disclosure label={`${count} will go with your vote`}>{list}</Disclosure>
        <p className="text-muted text-xs">
          The agent acts on comments only if changes are asked for.
        </p>
      </div>
    );
  }
  return (
    <div className="space-y-1.5 text-sm">
      <p className="font-medium">Not sent: {count} of yours</p>
      {list}
      <Button size="small" onClick={clear}>
        Discard {drafts.length === 1 ? 'it' : 'them'}
      </Button>
    </div>
  );
}
