import type { Transaction } from '@countersign/prisma/client';
import type { Situation } from '@countersign/workflows/protocol/capability';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import type { Hit, SearchQuery } from '@countersign/workflows/protocol/search';
import { unmetCondition } from '@countersign/workflows/rules/applicability';
import { putObject } from '../ledger/blobs';
import { readSnapshot } from '../packs/catalog';
import type { Foundations } from '../service/dependencies';
import { termsOf } from './terms';

export interface Search {
  project: string;
  catalog: Digest;
  learned: Digest;
  situation: Situation;
  query: SearchQuery;
}

export function learnedNow(db: Transaction, _project: string): Promise<Digest> {
  return putObject(db, { version: 1, pages: [], embedder: null });
}

export async function findCapabilities(
  { db }: Pick<Foundations, 'db' | 'secrets' | 'log'>,
  { catalog, situation, query }: Search,
): Promise<Hit[]> {
  const wanted = new Set(termsOf(query.query));
  return (await readSnapshot(db, catalog)).descriptors
    .map((each) => ({
      each,
      score: termsOf(`${each.id} ${each.profile.summary}`).filter((term) => wanted.has(term))
        .length,
    }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, query.limit)
    .map(({ each }) => {
      const unmet = unmetCondition(each, situation);
      return {
        id: each.id,
        summary: each.profile.summary,
        applicable: !unmet,
        ...(unmet && { unmet }),
      };
    });
}
