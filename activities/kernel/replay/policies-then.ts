import type { Transaction } from '@countersign/prisma/client';
import { Policy } from '@countersign/workflows/protocol/policy';
import { defaultSettings, Settings } from '@countersign/workflows/protocol/settings';
import { z } from 'zod';
import { getObjects } from '../../ledger/blobs';
import { ADMIN_CHAIN } from '../../ledger/chain';
import type { Versioned } from '../../policy/read-policies';

const Addressed = z.looseObject({ kind: z.string(), project: z.string(), name: z.string() });

export interface Act {
  /** Among all the ledger's rows. */
  position: number;
  deleted: boolean;
  document: z.infer<typeof Addressed>;
}

/** Every change of a policy or of the settings before that row of the ledger, oldest first. */
export async function readActs(db: Transaction, before: number): Promise<Act[]> {
  const type = { in: ['definition.applied', 'definition.deleted'] };
  const rows = await db.ledgerEntry.findMany({
    where: { chain: ADMIN_CHAIN, type, position: { lt: before } },
    orderBy: { sequence: 'asc' },
  });
  return (await getObjects(db, rows, (row) => row.content, Addressed))
    .filter(([, { kind }]) => kind === 'policy' || kind === 'settings')
    .map(([{ position, type }, document]) => ({
      position,
      deleted: type === 'definition.deleted',
      document,
    }));
}

/** What was in force when that row of the ledger was written. */
export async function policiesAt(
  db: Transaction,
  acts: Act[],
  position: number,
): Promise<{ policies: Versioned[]; selfApproval: boolean }> {
  const latest = new Map<string, Act & { version: number }>();
  for (const act of acts.filter((each) => each.position < position)) {
    const { kind, project, name } = act.document;
    const key = kind === 'settings' ? kind : `${project}/${name}`;
    latest.set(key, { ...act, version: (latest.get(key)?.version ?? 0) + (act.deleted ? 0 : 1) });
  }
  const standing = [...latest.values()].filter(({ deleted }) => !deleted);
  const settings = standing.find(({ document }) => document.kind === 'settings');
  const policies = standing
    .filter((act) => act !== settings)
    .map(({ document, version }) => ({ policy: Policy.parse(document), version }));
  const { selfApproval } = {
    ...defaultSettings,
    ...(settings && Settings.parse(settings.document)),
  };
  return { policies: await inStoredOrder(db, policies), selfApproval };
}

/** A verdict lists its rules in the order of the database's collation. */
async function inStoredOrder(db: Transaction, policies: Versioned[]): Promise<Versioned[]> {
  if (policies.length < 2) return policies;
  const projects = policies.map(({ policy }) => policy.project);
  const names = policies.map(({ policy }) => policy.name);
  const order = await db.$queryRaw<{ place: number }[]>`
    SELECT place::int FROM unnest(${projects}::text[], ${names}::text[])
      WITH ORDINALITY AS listed(project, name, place)
    ORDER BY project, name`;
  return order.flatMap(({ place }) => policies[place - 1] ?? []);
}
