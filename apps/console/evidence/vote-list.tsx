import type { Vote } from '@countersign/workflows/protocol/gate';
import type { ReactNode } from 'react';
import { LineCommentList } from '../diff/line-comment-list';
import { voteStates } from '../ui/states';
import { Time } from '../ui/time';
import { ToneIcon } from '../ui/tone';
import { Code, Paragraph, Untrusted } from '../ui/untrusted';

export function VoteList({
  votes,
  format,
}: {
  votes: Vote[];
  format: 'short' | 'full';
}): ReactNode {
  if (votes.length === 0) return null;
  return (
    <ul className="space-y-2 text-sm">
      {votes.map(({ by, verb, choice, comment, lineComments, at }) => (
        <li key={by.id} className="flex gap-2">
          <ToneIcon tone={voteStates[verb].tone} className="mt-0.5 size-4" />
          <div className="min-w-0">
            <p>
              <span className="font-medium">
                <Untrusted>{by.name}</Untrusted>
              </span>{' '}
              {choice ? (
                <>
                  chose <Code>{choice}</Code>
                </>
              ) : (
                voteStates[verb].label
              )}
            </p>
            <p className="text-muted text-xs/5">
              {by.email} · <Time at={at} format={format} />
            </p>
            {comment && (
              <Paragraph className="mt-1 border-line-strong border-l-2 pl-2.5">{comment}</Paragraph>
            )}
            <LineCommentList comments={lineComments} />
          </div>
        </li>
      ))}
    </ul>
  );
}
