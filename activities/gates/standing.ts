import type { GateRow, Transaction } from '@countersign/prisma/client';
import { Gate, Verb, type Vote } from '@countersign/workflows/protocol/gate';
import { LineComment } from '@countersign/workflows/protocol/line-comment';
import type { Person } from '@countersign/workflows/protocol/primitives';
import { asksOpenTo, type Panel, widened } from '@countersign/workflows/rules/approvers';
import type { Actor } from '@countersign/workflows/rules/rights';
import { type Counted, campsOf, unmetAsks } from '@countersign/workflows/rules/tally';
import { getObject } from '../ledger/blobs';
import { findActor, listActors, personOf } from '../people/actor';

/** A gate, with its votes weighed by the rights that the voters have now. */
export interface Standing {
  row: GateRow;
  gate: Gate;
  requester: Person;
  panel: Panel;
  votes: Vote[];
  /** One for each vote, while the gate is open. It counts for no ask if the vote is void. */
  counted: (Counted & { vote: Vote })[];
}

export async function readStanding(
  db: Transaction,
  row: GateRow,
  known?: Gate,
  knownVotes?: Vote[],
): Promise<Standing> {
  const gate = known ?? (await getObject(db, row.content, Gate));
  const requester = gate.requester ?? (await requesterOfGoal(db, row));
  const asks = widened(gate.asks, row.escalated);
  const panel = {
    project: row.project,
    requesterId: requester.id,
    minterId: requester.mintedById,
    asks,
  };
  const votes = knownVotes ?? (await readVotes(db, row.id));
  const counted = row.status === 'open' ? await countVotes(db, panel, votes) : [];
  return { row, gate, requester, panel, votes, counted };
}

/** A group counts only if the voter was in it when they voted, and still is. */
export async function countVotes(
  db: Transaction,
  panel: Panel,
  votes: Vote[],
): Promise<Standing['counted']> {
  const counted: Standing['counted'] = [];
  for (const vote of votes) {
    const voter = await findActor(db, vote.by.id);
    const groups = voter?.person.groups.filter((group) => vote.by.groups.includes(group)) ?? [];
    const asks = voter ? asksOpenTo({ ...voter, person: { ...voter.person, groups } }, panel) : [];
    counted.push({ vote, verb: vote.verb, choice: vote.choice, asks });
  }
  return counted;
}

export function hasVoted({ counted }: Standing, actor: Actor): boolean {
  return counted.some(({ vote, asks }) => vote.by.id === actor.person.id && asks.length > 0);
}

/** Those of the actors whose approval would bring the gate nearer to its quorum. */
export function stillNeeded(standing: Standing, actors: Actor[]): Actor[] {
  const unmet = campsOf(standing.counted).flatMap((camp) => unmetAsks(standing.panel.asks, camp));
  return actors.filter(
    (actor) =>
      !hasVoted(standing, actor) &&
      asksOpenTo(actor, standing.panel).some((ask) => unmet.includes(ask)),
  );
}

/** The positions of the asks that would fall short even if everyone who is left approved. */
export async function unreachableAsks(db: Transaction, standing: Standing): Promise<number[]> {
  const { panel, counted } = standing;
  const others = (await listActors(db, panel.project))
    .filter((actor) => !hasVoted(standing, actor))
    .map((actor) => ({ asks: asksOpenTo(actor, panel) }));
  return campsOf(counted)
    .map((camp) => unmetAsks(panel.asks, [...camp, ...others]))
    .reduce((fewest, unmet) => (unmet.length < fewest.length ? unmet : fewest));
}

async function requesterOfGoal(db: Transaction, { id }: GateRow): Promise<Person> {
  const where = { goals: { some: { gates: { some: { id } } } } };
  return personOf(await db.user.findFirstOrThrow({ where }));
}

async function readVotes(db: Transaction, gateId: string): Promise<Vote[]> {
  const rows = await db.vote.findMany({
    where: { gateId },
    include: { user: true },
    orderBy: { castAt: 'asc' },
  });
  return rows.map(({ user, groups, verb, choice, comment, lineComments, castAt }) => ({
    by: { ...personOf(user), groups },
    verb: Verb.parse(verb),
    ...(choice !== null && { choice }),
    comment,
    ...(lineComments && { lineComments: LineComment.array().parse(lineComments) }),
    at: castAt.toISOString(),
  }));
}
