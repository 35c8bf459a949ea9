import type { Descriptor, Situation } from '@countersign/workflows/protocol/capability';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import type {
  CapabilityView,
  CatalogOverview,
  CatalogRow,
  Filters,
  Hit,
} from '@countersign/workflows/protocol/search';
import type { Paging } from '@countersign/workflows/protocol/views';
import { didYouMean } from '../documents/did-you-mean';
import { catalogNow } from '../packs/catalog';
import { type Reader, requireRight } from '../people/actor';
import { hitOf, passes } from './hits';
import { projectSituation } from './project-situation';

type Listing = Filters & Omit<Paging, 'search'> & { project: string; pack?: string };

/** In the order of their ids. */
export async function listCapabilities(reader: Reader, listing: Listing): Promise<CatalogRow[]> {
  const { project, pack, offset, limit } = listing;
  const { descriptors, situation } = await open(reader, project);
  return descriptors
    .filter((it) => (!pack || it.id.startsWith(`${pack}.`)) && passes(it, listing, situation))
    .slice(offset, offset + limit)
    .map((descriptor) => rowOf(descriptor, hitOf(descriptor, situation)));
}

export async function showCapability(
  reader: Reader,
  { project, id }: { project: string; id: string },
): Promise<CapabilityView> {
  const { descriptors, situation } = await open(reader, project);
  const descriptor = descriptors.find((it) => it.id === id);
  if (descriptor) {
    const { applicable, unmet } = hitOf(descriptor, situation);
    return { ...descriptor, applicable, ...(unmet && { unmet }) };
  }
  const ids = descriptors.map((it) => it.id);
  throw new CountersignError(
    'not_found',
    `The project "${project}" has no capability "${id}". ${didYouMean(id, ids)}Find one with: countersign catalog search TEXT`,
  );
}

export async function showCatalog(reader: Reader, project: string): Promise<CatalogOverview> {
  const { digest, descriptors } = await open(reader, project);
  const counts = new Map<string, number>();
  for (const { profile } of descriptors) {
    counts.set(profile.category, (counts.get(profile.category) ?? 0) + 1);
  }
  const categories = [...counts].map(([name, capabilities]) => ({ name, capabilities }));
  categories.sort((a, b) => a.name.localeCompare(b.name, 'en'));
  return { digest, capabilities: descriptors.length, categories };
}

export function rowOf({ profile, readOnly, destructive }: Descriptor, hit: Hit): CatalogRow {
  return { ...hit, category: profile.category, readOnly, destructive };
}

async function open(
  { db, actor }: Reader,
  project: string,
): Promise<{ digest: Digest; descriptors: Descriptor[]; situation: Situation }> {
  requireRight(actor, 'read', project);
  const { digest, snapshot, suspended } = await catalogNow(db, project);
  const situation = await projectSituation(db, project, suspended);
  return { digest, descriptors: snapshot.descriptors, situation };
}
