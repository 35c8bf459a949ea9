import type { Transaction } from '@countersign/prisma/client';
import type { AuditReport } from '@countersign/workflows/protocol/audit';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { projectsWith } from '@countersign/workflows/rules/rights';
import { plural } from '@countersign/workflows/rules/wording';
import { readPublicKey } from '../ledger/show-receipt';
import type { Caller } from '../people/actor';
import { rowName } from './check-chains';
import { checkDeclared, compare, type Declared, declare } from './check-declared';
import { checkSchedules } from './check-schedules';
import { checkStoredRounds } from './check-stored-rounds';
import { type Examination, examine, type Trusted } from './examination';
import { createFindings, type Findings } from './findings';
import { EVERYTHING, readBatch } from './read-rows';

const longestMs = 10 * 60_000;
const receiptsAtOnce = 50;
const mostDamagedBlobs = 1000;

/** Checks the whole database as it is at one moment. Nothing waits for it. */
export async function verifyLive({ db, actor }: Caller, trusted: Trusted): Promise<AuditReport> {
  if (projectsWith(actor, 'administer') !== undefined) {
    throw new CountersignError(
      'forbidden',
      'Only an admin of every project may verify the whole ledger. Ask one, or verify an export of your own projects.',
    );
  }
  return db.$transaction((tx) => verify(tx, trusted), {
    isolationLevel: 'RepeatableRead',
    timeout: longestMs,
  });
}

async function verify(db: Transaction, trusted: Trusted): Promise<AuditReport> {
  const findings = createFindings();
  const source = { publicPem: await readPublicKey(db), complete: true };
  const examination = examine(source, trusted, findings);
  const declared: Declared = new Map();
  const rounds = checkStoredRounds(db, findings);
  let unseen = await db.ledgerEntry.count();
  for (let after: number | null = 0; after !== null; ) {
    const { rows, reached } = await readBatch(db, EVERYTHING, { after });
    unseen -= rows.length;
    for (const { row } of rows) {
      examination.row(row);
      declare(declared, row);
    }
    await rounds.rows(rows.map(({ row }) => row));
    after = reached;
  }
  if (unseen > 0) {
    const problem = 'at a position that the service never gives, where no export would show it';
    findings.fail('links', `The ledger holds ${plural(unseen, 'row')} ${problem}.`);
  }
  await checkUnsigned(db, examination, findings);
  await checkReceiptRows(db, examination, findings);
  await checkDeclared(db, declared, findings);
  await rounds.finish();
  await checkSchedules(db, findings, Date.now());
  await checkBlobs(db, findings);
  return examination.finish();
}

/** Every row is either signed or waiting to be. */
async function checkUnsigned(
  db: Transaction,
  examination: Examination,
  findings: Findings,
): Promise<void> {
  examination.noteUnsigned();
  for (const head of await db.unsignedLink.findMany({ orderBy: { sequence: 'asc' } })) {
    examination.head(head, 'the queue for the next checkpoint');
  }
  for (const [chain, { unsigned }] of examination.chains) {
    const [sequence] = unsigned.keys();
    if (sequence === undefined) continue;
    findings.fail(
      'checkpoints',
      `${rowName({ chain, sequence })} is neither signed nor waiting to be: it was added from outside, or its checkpoint was removed.`,
    );
  }
}

async function checkReceiptRows(
  db: Transaction,
  examination: Examination,
  findings: Findings,
): Promise<void> {
  let after: number | undefined;
  do {
    const where = { number: { gt: after } };
    const rows = await db.receipt.findMany({
      where,
      orderBy: { number: 'asc' },
      take: receiptsAtOnce,
    });
    for (const { number, envelope, goalId, outcome, reason, digest } of rows) {
      const check = examination.receipt(number, envelope);
      if (!check.valid) continue;
      const { receipt } = check;
      const signed = { goal: receipt.goal.id, outcome: receipt.outcome, reason: receipt.reason };
      const stored = { goal: goalId, outcome, reason, digest };
      compare(`Receipt ${number}`, { ...signed, digest: check.digest }, stored, findings);
    }
    after = rows.at(-1)?.number;
  } while (after !== undefined);
}

/** Diffs, output and attachments too, which no row holds itself. */
async function checkBlobs(db: Transaction, findings: Findings): Promise<void> {
  const damaged = await db.$queryRaw<{ digest: string }[]>`
    SELECT digest FROM "Blob" WHERE digest <> 'sha256:' || encode(sha256(bytes), 'hex')
    LIMIT ${mostDamagedBlobs}`;
  for (const { digest } of damaged) findings.fail('contents', `The content ${digest} was changed.`);
}
