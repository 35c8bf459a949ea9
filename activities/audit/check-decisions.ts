import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { type Closing, Course, type WatchDecision } from '@countersign/workflows/protocol/round';
import { ZodError } from 'zod';
import { readDecisions } from '../watches/rounds/read-ledgers';
import type { Findings } from './findings';

const decisionsAtOnce = 5000;

/** Reads every decision that a closing counts. `name` is its Round's. */
export async function checkDecisions(
  db: Transaction,
  name: string,
  closing: Closing,
  findings: Findings,
): Promise<void> {
  if (Object.values(closing.chosen).every((count) => count === 0)) return;
  findings.ran('decisions');
  const fail = (problem: string): void => findings.fail('decisions', `${name}: ${problem}.`);
  const found = { observe: 0, report: 0, advise: 0, escalate: 0 };
  try {
    for await (const decision of decisionsOf(db, closing)) {
      found[decision.chosen] += 1;
      for (const fault of faultsOf(decision)) fail(`the decision on "${decision.object}" ${fault}`);
    }
  } catch (error) {
    if (!(error instanceof CountersignError || error instanceof ZodError)) throw error;
    return fail('some of its decisions were removed or are damaged');
  }
  for (const course of Course.options) {
    if (found[course] === closing.chosen[course]) continue;
    fail(
      `its closing counts ${closing.chosen[course]} to ${course}, and the ledger holds ${found[course]}`,
    );
  }
}

async function* decisionsOf(db: Transaction, closing: Closing): AsyncGenerator<WatchDecision> {
  for (let offset = 0, total = 1; offset < total; offset += decisionsAtOnce) {
    const page = await readDecisions(db, closing, { offset, limit: decisionsAtOnce });
    total = page.total;
    yield* page.decisions;
  }
}

function faultsOf({ why, chosen, options }: WatchDecision): string[] {
  const faults = Course.options.flatMap((course) => {
    const weighed = options.find(({ option }) => option === course);
    if (!weighed?.why.trim())
      return `does not say why ${course} ${course === chosen ? 'won' : 'lost'}`;
    return weighed.chosen === (course === chosen) ? [] : `disagrees with itself on ${course}`;
  });
  return why.trim() ? faults : ['gives no reason', ...faults];
}
