import type { Transaction } from '@countersign/prisma/client';
import type { AuditRow } from '@countersign/workflows/protocol/audit';
import { z } from 'zod';
import { ADMIN_CHAIN } from '../ledger/chain';
import type { Findings } from './findings';

const pageRows = 1000;

type Fields = Record<string, string | null>;

/** What the ledger says that the tables must hold, by what a person would call each row. */
export type Declared = Map<string, Fields>;

const Submitted = z.object({ submission: z.object({ project: z.string(), title: z.string() }) });
const Closed = z.object({ outcome: z.string() });
const Opened = z.object({ id: z.string(), digest: z.string() });
const Decided = z.object({ gate: z.string(), status: z.string() });
const Address = z.object({ kind: z.string(), project: z.string(), name: z.string() });

function definitionName({ kind, project, name }: z.infer<typeof Address>): string {
  return `The ${kind} "${name}" of the project ${project}`;
}

/** Content that does not parse is skipped: the check of contents has reported it. */
export function declare(declared: Declared, { type, chain, actor, content, data }: AuditRow): void {
  const when = <T>(wanted: string, schema: z.ZodType<T>, note: (value: T) => unknown): void => {
    const value = type === wanted ? schema.safeParse(data).data : undefined;
    if (value) note(value);
  };
  when('goal.submitted', Submitted, ({ submission }) =>
    declared.set(`The Goal ${chain}`, { ...submission, requester: actor, outcome: null }),
  );
  when('goal.closed', Closed, ({ outcome }) => {
    const goal = declared.get(`The Goal ${chain}`);
    // Later closings are those of follow-ups, which leave the Goal's outcome as it was.
    if (goal) goal.outcome ??= outcome;
  });
  when('gate.opened', Opened, ({ id, digest }) =>
    declared.set(`The gate ${id}`, { chain, digest, content, status: 'open' }),
  );
  when('gate.decided', Decided, ({ gate: id, status }) => {
    const gate = declared.get(`The gate ${id}`);
    if (gate) gate.status = status;
  });
  when('definition.applied', Address, (address) =>
    declared.set(definitionName(address), { digest: content }),
  );
  when('definition.deleted', Address, (address) => declared.delete(definitionName(address)));
}

/** Holds the tables against what was declared, both ways. It uses `declared` up. */
export async function checkDeclared(
  db: Transaction,
  declared: Declared,
  findings: Findings,
): Promise<void> {
  findings.ran('declared');
  for await (const [name, stored] of existing(db)) {
    const fields = declared.get(name);
    declared.delete(name);
    if (fields) compare(name, fields, stored, findings);
    else findings.fail('declared', `${name} is in the database, but not in the ledger.`);
  }
  for (const name of declared.keys()) {
    findings.fail('declared', `${name} is in the ledger, but was removed from the database.`);
  }
}

export function compare(name: string, declared: Fields, stored: Fields, findings: Findings): void {
  for (const [field, value] of Object.entries(declared)) {
    if (stored[field] === value) continue;
    const [is, was] = [stored[field], value].map((text) => JSON.stringify(text));
    findings.fail(
      'declared',
      `${name} was changed: its ${field} is ${is}, but ${was} was recorded.`,
    );
  }
}

async function* existing(db: Transaction): AsyncGenerator<[name: string, stored: Fields]> {
  for await (const goal of paged((page) => db.goal.findMany(page))) {
    const { id, project, title, requesterId: requester, outcome } = goal;
    yield [`The Goal ${id}`, { project, title, requester, outcome }];
  }
  for await (const gate of paged((page) => db.gate.findMany(page))) {
    const { id, goalId, digest, content, status } = gate;
    yield [`The gate ${id}`, { chain: goalId ?? ADMIN_CHAIN, digest, content, status }];
  }
  for (const definition of await db.definition.findMany()) {
    yield [definitionName(definition), { digest: definition.digest }];
  }
}

interface PageQuery {
  where: { id: { gt: string } };
  orderBy: { id: 'asc' };
  take: number;
}

async function* paged<Row extends { id: string }>(
  read: (page: PageQuery) => Promise<Row[]>,
): AsyncGenerator<Row> {
  for (let after: string | undefined = ''; after !== undefined; ) {
    const rows = await read({
      where: { id: { gt: after } },
      orderBy: { id: 'asc' },
      take: pageRows,
    });
    yield* rows;
    after = rows.at(-1)?.id;
  }
}
