import type { Vote } from '@countersign/workflows/protocol/gate';
import type { LineComment } from '@countersign/workflows/protocol/line-comment';

/** A line comment that was sent, and the name of who sent it. */
export type SentComment = LineComment & { by: string };

/** The comments on a diff, and the way to write one. */
export interface Notes {
  sent: SentComment[];
  drafts: LineComment[];
  /** `null` if the viewer cannot comment here. */
  write: ((draft: LineComment) => void) | null;
}

export const noNotes: Notes = { sent: [], drafts: [], write: null };

export function commentsIn(votes: Vote[]): SentComment[] {
  return votes.flatMap(({ by, lineComments = [] }) =>
    lineComments.map((comment) => ({ ...comment, by: by.name })),
  );
}

export function commentsOn({ sent, drafts }: Notes, path: string): LineComment[] {
  return [...sent, ...drafts].filter((comment) => comment.path === path);
}
