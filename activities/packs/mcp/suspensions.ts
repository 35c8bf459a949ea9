import type { Transaction } from '@countersign/prisma/client';
import type { CatalogSnapshot } from '@countersign/workflows/protocol/capability';
import { type Pack, type PackVersion, PackView } from '@countersign/workflows/protocol/pack';
import { digestOf } from '../../ledger/digest';
import { readVersion } from './stored-packs';
import type { Tool } from './tools';

function placeOf(pack: Pack): { project: string; pack: string; server: string } {
  return { project: pack.project, pack: pack.name, server: digestOf(pack.mcp) };
}

/** Suspends each pinned tool that the server no longer lists as it did. */
export async function suspendDrifted(
  db: Transaction,
  { pack, tools }: PackVersion,
  live: Tool[],
): Promise<void> {
  const digests = new Map<string, string | null>();
  // A name that is listed twice could mean either tool.
  for (const tool of live) digests.set(tool.name, digests.has(tool.name) ? null : digestOf(tool));
  const place = placeOf(pack);
  const data = tools
    .filter(({ name, digest }) => digests.get(name) !== digest)
    .map(({ name, digest }) => {
      return { ...place, digest, tool: name, reason: digests.has(name) ? 'changed' : 'vanished' };
    });
  if (data.length > 0) await db.suspendedTool.createMany({ data, skipDuplicates: true });
}

export async function suspendedIn(
  db: Transaction,
  project: string,
  packs: CatalogSnapshot['packs'],
): Promise<PackView['suspended']> {
  const found: unknown[] = [];
  for (const { name, digest } of packs) {
    const where = { project, pack: name };
    const rows = await db.suspendedTool.findMany({ where, orderBy: { tool: 'asc' } });
    if (rows.length === 0) continue;
    const { pack, tools } = await readVersion(db, digest);
    const { server } = placeOf(pack);
    const pinned = new Set(tools.map((tool) => tool.digest));
    for (const row of rows.filter((it) => it.server === server && pinned.has(it.digest))) {
      found.push({ id: `${name}.${row.tool}`, reason: row.reason, since: row.since.toISOString() });
    }
  }
  return PackView.shape.suspended.parse(found);
}

/** For a pack that was just listed and accepted: a tool that has changed back may run again. */
export async function liftSuspensions(db: Transaction, pack: Pack): Promise<void> {
  if (!pack.pinned || (await db.suspendedTool.count({ where: placeOf(pack) })) === 0) return;
  const { tools } = await readVersion(db, pack.pinned.digest);
  const digest = { in: tools.map((tool) => tool.digest) };
  await db.suspendedTool.deleteMany({ where: { ...placeOf(pack), digest } });
}
