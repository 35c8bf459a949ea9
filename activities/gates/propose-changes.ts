import type { GateRow, Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { type Change, Gate, type GateRequest } from '@countersign/workflows/protocol/gate';
import type { Facts } from '@countersign/workflows/protocol/policy';
import type { Verdict } from '@countersign/workflows/protocol/verdict';
import { describeChanges } from '@countersign/workflows/rules/gate-wording';
import type { Actor } from '@countersign/workflows/rules/rights';
import { storeChanges } from '../definitions/store-changes';
import { getObjects } from '../ledger/blobs';
import { digestOf } from '../ledger/digest';
import { factsOfChange } from '../policy/facts';
import { judge } from '../policy/judge';
import { closeGate, wakeGate } from './close-gate';
import { type Draft, storeGate } from './store-gate';
import { askForWayOut } from './way-out';

export type Proposed =
  { state: 'made' } | { state: 'waiting'; gateId: string } | { state: 'denied'; reason: string };

/** One project's share of a change, and what its rules say. */
interface Judged {
  request: Extract<GateRequest, { kind: 'change' }>;
  facts: Facts;
  verdict: Verdict;
}

/** Makes all the changes, or none: they wait at a gate, or are denied. Needs the admin lock. */
export async function proposeChanges(
  tx: Transaction,
  actor: Actor,
  changes: Change[],
): Promise<Proposed> {
  const shares = await judgeByProject(tx, actor, changes);
  const held =
    shares.find(({ verdict }) => verdict.effect === 'deny') ??
    shares.find(({ verdict }) => verdict.effect === 'ask');
  if (held) return hold(tx, actor, held, shares.length > 1);

  for (const share of shares) {
    const { verdict, request } = share;
    const isNamed = verdict.effect === 'allow' && verdict.rules.length > 0;
    const older = await overlapping(tx, request);
    const newer = isNamed ? await storeGate(tx, draftOf(actor, share, older)) : null;
    await supersede(tx, older, newer, actor);
  }
  await storeChanges(tx, actor.person.id, changes);
  return { state: 'made' };
}

async function hold(
  tx: Transaction,
  actor: Actor,
  share: Judged,
  spansProjects: boolean,
): Promise<Proposed> {
  const { request, verdict } = share;
  const instead =
    verdict.effect === 'deny' && !spansProjects
      ? await askForWayOut(tx, actor, request.changes, verdict.rules)
      : null;
  if (verdict.effect === 'deny' && !instead) {
    await storeGate(tx, draftOf(actor, share, []));
    return { state: 'denied', reason: verdict.reason };
  }
  if (spansProjects) {
    throw new CountersignError(
      'refused',
      `Nothing was changed. A rule of the project "${request.project}" asks about this change, ` +
        "and a gate belongs to one project. Apply each project's definitions by themselves.",
    );
  }
  const older = await overlapping(tx, request);
  const digest = digestOf(request);
  const same = older.find((row) => row.digest === digest && row.expiresAt > new Date());
  if (same) return { state: 'waiting', gateId: same.id };
  const newer = await storeGate(tx, { ...draftOf(actor, share, older), instead });
  await supersede(tx, older, newer, actor);
  await wakeGate(tx, newer);
  return { state: 'waiting', gateId: newer.id };
}

async function judgeByProject(tx: Transaction, actor: Actor, all: Change[]): Promise<Judged[]> {
  const by = actor.person;
  const shares: Judged[] = [];
  for (const project of new Set(all.map((change) => change.project))) {
    const changes = all.filter((change) => change.project === project);
    const facts = factsOfChange({ project, by, changes });
    const verdict = await judge(tx, { project, gate: 'change', facts });
    const request = { kind: 'change', version: 1, project, by: by.id, changes } as const;
    shares.push({ request, facts, verdict });
  }
  return shares;
}

function draftOf(actor: Actor, share: Judged, older: GateRow[]): Draft {
  const { project, changes } = share.request;
  return {
    ...share,
    place: { goalId: null, run: 0, project, title: describeChanges(changes) },
    requester: actor.person,
    instead: null,
    supersedes: older.at(-1)?.id ?? null,
    deadlineInMs: null,
  };
}

/** The open gates about any of the same definitions, oldest first. */
async function overlapping(
  tx: Transaction,
  { project, changes }: Judged['request'],
): Promise<GateRow[]> {
  const addressOf = ({ kind, name }: Change): string => `${kind}/${name}`;
  const touched = new Set(changes.map(addressOf));
  const rows = await tx.gate.findMany({
    where: { kind: 'change', status: 'open', project },
    orderBy: { openedAt: 'asc' },
  });
  return (await getObjects(tx, rows, (row) => row.content, Gate)).flatMap(([row, { request }]) =>
    request.kind === 'change' && request.changes.some((change) => touched.has(addressOf(change)))
      ? [row]
      : [],
  );
}

async function supersede(
  tx: Transaction,
  older: GateRow[],
  newer: GateRow | null,
  { person }: Actor,
): Promise<void> {
  for (const row of older) {
    const reason = `${person.email} made a newer change to the same definitions.`;
    await closeGate(tx, row, { status: 'superseded', reason }, person.id);
    await tx.gate.update({ where: { id: row.id }, data: { supersededBy: newer?.id } });
    await wakeGate(tx, row);
  }
}
