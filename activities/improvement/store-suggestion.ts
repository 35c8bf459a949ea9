import type { Database } from '@countersign/prisma/client';
import type { Gap } from '@countersign/workflows/protocol/round';
import type { Suggestion } from '@countersign/workflows/protocol/suggestion';
import type { Watch } from '@countersign/workflows/protocol/watch';
import { summaryOf } from '@countersign/workflows/rules/watch/suggestion-wording';
import { announce } from '../channels/announce';
import { newId } from '../service/ids';
import { watchUrl } from '../service/links';

/** A Watch as it is in force. */
export interface Subject {
  watchId: string;
  watch: Watch;
  definition: string;
}

export function nameOfGap({ kind, about }: Pick<Gap, 'kind' | 'about'>): string {
  return `${kind}/${about}`;
}

/** The same `key` stores and tells nothing more. With no `found`, it notes that none was. */
export async function storeSuggestion(
  db: Database,
  { watchId, watch, definition }: Subject,
  { key, gap }: { key: string; gap: Gap },
  found: Pick<Suggestion, 'title' | 'remedy'> | null,
): Promise<void> {
  const { project, name } = watch;
  const id = newId('suggestion');
  const content: Suggestion | undefined = found ? { version: 1, id, gap, ...found } : undefined;
  const status = content ? 'open' : 'none';
  const data = {
    id,
    watchId,
    project,
    watch: name,
    gap: nameOfGap(gap),
    key,
    definition,
    content,
    status,
  };
  await db.$transaction(async (tx) => {
    const { count } = await tx.suggestion.createMany({ data, skipDuplicates: true });
    if (count === 0 || !content) return;
    const text = `${content.title}. ${summaryOf(content)}`;
    await announce(tx, { type: 'watch.suggested', project, text, path: watchUrl('', watch) });
  });
}
