import type { Transaction } from '@countersign/prisma/client';
import type { PackView } from '@countersign/workflows/protocol/pack';
import { digestOf } from '../ledger/digest';
import { type Reader, requireRight } from '../people/actor';
import { builtInPacks } from './built-in';
import { type AppliedPack, appliedPacks, readVersion } from './mcp/stored-packs';
import { suspendedIn } from './mcp/suspensions';

/** The applied packs, then the built-in ones. */
export async function listPacks({ db, actor }: Reader, project: string): Promise<PackView[]> {
  requireRight(actor, 'read', project);
  const views: PackView[] = [];
  for (const applied of await appliedPacks(db, project)) views.push(await viewOf(db, applied));
  const builtIn = Object.entries(builtInPacks).map(
    ([name, { descriptors }]): PackView => ({
      name,
      description: null,
      source: 'built-in',
      major: Math.max(1, ...descriptors.map(({ major }) => major)),
      capabilities: descriptors.length,
      digest: null,
      signedBy: null,
      appliedAt: null,
      awaitsApply: false,
      changes: [],
      warnings: [],
      suspended: [],
    }),
  );
  return [...views, ...builtIn];
}

async function viewOf(db: Transaction, applied: AppliedPack): Promise<PackView> {
  const { pinned, ...pack } = applied.pack;
  const version = pinned && (await readVersion(db, pinned.digest));
  const { name, project } = pack;
  return {
    name,
    description: pack.description ?? null,
    source: pack.mcp.url ? 'url' : 'command',
    major: (version?.pack ?? pack).major,
    capabilities: pinned?.capabilities ?? 0,
    digest: pinned?.digest ?? null,
    signedBy: version?.signed.keyId ?? null,
    appliedAt: applied.at.toISOString(),
    awaitsApply: !version || digestOf(version.pack) !== digestOf(pack),
    changes: pinned?.changes ?? [],
    warnings: pinned?.warnings ?? [],
    suspended: await suspendedIn(db, project, pinned ? [{ name, digest: pinned.digest }] : []),
  };
}
