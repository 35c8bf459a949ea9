import type { LineComment } from '@countersign/workflows/protocol/line-comment';
import { describeLine } from '@countersign/workflows/rules/line-comments';
import type { ReactNode } from 'react';
import { Paragraph, Path, Untrusted } from '../ui/untrusted';
import { keyOf } from './use-line-comments';

/** Line comments away from their diff, each under the line that it is about. */
export function LineCommentList({
  comments,
}: {
  comments: (LineComment & { by?: string })[] | undefined;
}): ReactNode {
  if (!comments?.length) return null;
  return (
    <ul className="mt-1.5 space-y-1.5 text-sm">
      {comments.map((comment) => (
        <li
          key={`${keyOf(comment)} ${comment.by} ${comment.text}`}
          className="overflow-clip rounded-md border bg-panel"
        >
          <div className="border-b bg-sunken px-2.5 py-1 text-xs/5">
            <p className="text-muted">
              <Path>{comment.path}</Path>, {describeLine(comment)}
            </p>
            <code className="line-clamp-2">
              <Untrusted>{comment.quote}</Untrusted>
            </code>
          </div>
          <Paragraph className="px-2.5 py-1.5">
            {comment.by ? `${comment.by}: ${comment.text}` : comment.text}
          </Paragraph>
        </li>
      ))}
    </ul>
  );
}
