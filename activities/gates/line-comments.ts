import type { Transaction } from '@countersign/prisma/client';
import { Artifact } from '@countersign/workflows/protocol/artifact';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Gate } from '@countersign/workflows/protocol/gate';
import type { LineComment, LineCommentDraft } from '@countersign/workflows/protocol/line-comment';
import { quoteLines } from '@countersign/workflows/rules/line-comments';
import { getBlob, getObject } from '../ledger/blobs';

/** A ballot's line comments, each held to the diff that the gate asks about. `undefined`: none. */
export async function readLineComments(
  db: Transaction,
  { request }: Gate,
  drafts: LineCommentDraft[] = [],
): Promise<LineComment[] | undefined> {
  if (drafts.length === 0) return undefined;
  if (request.kind !== 'adopt' || !request.plan.artifact) {
    const message = `Only a gate that adopts a change takes line comments. At this ${request.kind} gate, say it in the comment.`;
    throw new CountersignError('invalid', message);
  }
  const { diff } = await getObject(db, request.plan.artifact, Artifact);
  return quoteLines((await getBlob(db, diff)).toString(), drafts);
}
