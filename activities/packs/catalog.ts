import type { Transaction } from '@countersign/prisma/client';
import { CatalogSnapshot } from '@countersign/workflows/protocol/capability';
import type { Goal } from '@countersign/workflows/protocol/goal';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { getObject, putObject } from '../ledger/blobs';
import { builtInPacks } from './built-in';
import type { Catalog, PackDependencies } from './capability';

export interface Catalogs {
  /** The catalog that the Goal froze. Close it when the work ends. */
  open(goal: Goal): Promise<Catalog>;
}

/** A project's catalog as it is now, stored under its digest. */
export async function currentCatalog(
  db: Transaction,
  _project: string,
): Promise<{ digest: Digest; snapshot: CatalogSnapshot; suspended: string[] }> {
  const descriptors = Object.values(builtInPacks).flatMap((pack) => pack.descriptors);
  const snapshot: CatalogSnapshot = { version: 1, descriptors, packs: [] };
  return { digest: await putObject(db, snapshot), snapshot, suspended: [] };
}

export function readSnapshot(db: Transaction, digest: Digest): Promise<CatalogSnapshot> {
  return getObject(db, digest, CatalogSnapshot);
}

export function createCatalogs(dependencies: PackDependencies): Catalogs {
  const builtIn = Object.values(builtInPacks).flatMap((pack) => pack.create(dependencies));
  return {
    async open(goal) {
      const { descriptors } = await readSnapshot(dependencies.db, goal.catalog);
      return {
        descriptors: new Map(descriptors.map((descriptor) => [descriptor.id, descriptor])),
        get: (id) => builtIn.find(({ descriptor }) => descriptor.id === id),
        suspended: async () => [],
        revisions: async () => ({}),
        rehearse: (use) => use(async () => null),
        close: async () => {},
      };
    },
  };
}

export async function withCatalog<T>(
  catalogs: Catalogs,
  goal: Goal,
  use: (catalog: Catalog) => Promise<T>,
): Promise<T> {
  const catalog = await catalogs.open(goal);
  try {
    return await use(catalog);
  } finally {
    await catalog.close();
  }
}
