import type { CatalogSnapshot } from '@countersign/workflows/protocol/capability';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { keepRecent } from '../packs/recent';
import { type CatalogIndex, indexCatalog, type SearchIndex, withRequests } from './catalog-index';
import type { Learned } from './learned';

// Neither holds anything that depends on a grant or a policy: those are judged at each search.
const catalogs = keepRecent<CatalogIndex>(8);
const indexes = keepRecent<SearchIndex>(8);

export function openIndex(
  project: string,
  catalog: { digest: Digest; snapshot: CatalogSnapshot },
  learned: Learned,
): Promise<SearchIndex> {
  const key = `${project} ${catalog.digest}`;
  return indexes(`${key} ${learned.digest}`, async () =>
    withRequests(
      await catalogs(key, async () => indexCatalog(catalog.snapshot.descriptors)),
      await learned.requests(),
    ),
  );
}
