import type { Transaction } from '@countersign/prisma/client';
import { CatalogSnapshot } from '@countersign/workflows/protocol/capability';
import type { Goal } from '@countersign/workflows/protocol/goal';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { getObject, putObject } from '../ledger/blobs';
import { digestOf } from '../ledger/digest';
import { builtInPacks } from './built-in';
import type { Catalog, PackDependencies } from './capability';
import { openPacks } from './mcp/open-packs';
import { appliedPacks, readVersion } from './mcp/stored-packs';
import { suspendedIn } from './mcp/suspensions';
import { keepRecent } from './recent';

export interface Catalogs {
  /** The catalog that the Goal froze. Close it when the work ends. */
  open(goal: Goal): Promise<Catalog>;
}

interface Current {
  digest: Digest;
  /** Shared between callers: do not change it. */
  snapshot: CatalogSnapshot;
  suspended: string[];
}

const assembled = keepRecent<Omit<Current, 'suspended'>>(16);
const snapshots = keepRecent<CatalogSnapshot>(16);

/** A project's catalog as it is now. It writes nothing. */
export async function catalogNow(db: Transaction, project: string): Promise<Current> {
  const packs = (await appliedPacks(db, project)).flatMap(({ pack: { name, pinned } }) =>
    pinned ? [{ name, digest: pinned.digest }] : [],
  );
  const catalog = await assembled(digestOf(packs), async () => {
    const all = Object.values(builtInPacks).map((pack) => pack.descriptors);
    for (const { digest } of packs) all.push((await readVersion(db, digest)).descriptors);
    const descriptors = all.flat().sort((a, b) => (a.id < b.id ? -1 : 1));
    const snapshot: CatalogSnapshot = { version: 1, descriptors, packs };
    return { digest: digestOf(snapshot), snapshot };
  });
  const suspended = await suspendedIn(db, project, packs);
  return { ...catalog, suspended: suspended.map(({ id }) => id) };
}

/** The same, stored under its digest. */
export async function currentCatalog(db: Transaction, project: string): Promise<Current> {
  const current = await catalogNow(db, project);
  if (!(await isStored(db, current.digest))) await putObject(db, current.snapshot);
  await snapshots(current.digest, async () => current.snapshot);
  return current;
}

/** Throws `not_found` if it is gone from the database, whatever this process remembers. */
export async function readSnapshot(db: Transaction, digest: Digest): Promise<CatalogSnapshot> {
  const read = (): Promise<CatalogSnapshot> => getObject(db, digest, CatalogSnapshot);
  return (await isStored(db, digest)) ? snapshots(digest, read) : read();
}

async function isStored(db: Transaction, digest: Digest): Promise<boolean> {
  return (await db.blob.count({ where: { digest } })) > 0;
}

export function createCatalogs(dependencies: PackDependencies): Catalogs {
  const builtIn = Object.values(builtInPacks).flatMap((pack) => pack.create(dependencies));
  return {
    async open(goal) {
      const snapshot = await readSnapshot(dependencies.db, goal.catalog);
      const applied = openPacks(dependencies, goal.submission.project, snapshot);
      return {
        ...applied,
        get: (id) => builtIn.find(({ descriptor }) => descriptor.id === id) ?? applied.get(id),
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
