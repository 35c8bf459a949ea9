import { putObject } from '@countersign/activities/ledger/blobs';
import { record } from '@countersign/activities/ledger/chain';
import { digestOf } from '@countersign/activities/ledger/digest';
import { newId } from '@countersign/activities/service/ids';
import type { Database } from '@countersign/prisma/client';
import { Submission } from '@countersign/workflows/protocol/goal';
import { insertGoal } from './rows';

const digest = digestOf({});
const tree = '0'.repeat(40);

/** A Goal that closed some days ago, with the events that Insights reads. Every text in it holds `word`. */
export async function pastGoal(
  db: Database,
  {
    word = 'past',
    project = 'default',
    domain = word,
    daysAgo = 0,
    outcome = 'adopted',
    usd = 0,
    unmetered = false,
    arena = false,
    /** For each turn of a writer: its agent, and whether its work passed. */
    turns = [[word, true]],
    waitMs = null,
    gateStatus = 'approved',
    byRule = false,
    followUp = null,
  } = {},
) {
  const closedAt = new Date(Date.now() - daysAgo * 86_400_000);
  const at = closedAt.toISOString();
  const { id: goalId } = await insertGoal(db, {
    ...{ project, title: word, requesterId: `user_${word}`, unmetered },
    ...{ status: 'closed', stage: 'receipt', outcome, reason: word, closedAt },
  });
  let key = 0;
  const add = (type, content) =>
    record(db, goalId, key++, { type, content: { version: 1, ...content } });
  const by = { id: `user_${word}`, email: `${word}@example.com`, name: word, groups: [word] };
  const submission = Submission.parse({
    ...{ kind: 'goal', project, title: word, brief: word, domain },
    ...(arena && { arena: { agents: [word, `${word}-2`] } }),
  });
  await add('goal.submitted', { by, submission });
  for (const [index, [agent, passed]] of turns.entries()) {
    await add('turn.ended', {
      ...{ number: index + 1, agent, phase: 'execute', status: 'completed', attempts: 1 },
      ...{ capsule: null, sandbox: null, program: word, metered: true, startedAt: at, endedAt: at },
      ...{ answer: { kind: 'done', summary: word, citations: [] }, artifact: digest },
      ...{ shortfall: null, problem: null, output: null },
    });
    await add('tree.verified', {
      artifact: digest,
      tree,
      passed,
      checks: [],
      failures: [],
      editedTests: [],
    });
  }
  if (waitMs !== null) {
    const id = newId('gate');
    const votes = byRule ? [] : [{ by, verb: 'approve', comment: word, at }];
    const decision = { gate: id, kind: 'adopt', digest, status: gateStatus, asks: [], votes };
    await add('gate.decided', decision);
    await db.gate.create({
      data: {
        ...{ id, goalId, project, title: word, run: 0, kind: 'adopt', digest, content: digest },
        ...{ status: gateStatus, decision: await putObject(db, { version: 1, ...decision }) },
        ...{ openedAt: new Date(closedAt.getTime() - waitMs), closedAt, expiresAt: closedAt },
      },
    });
  }
  const cost = Math.round(usd * 1e6);
  await db.reservation.create({
    data: {
      ...{ id: newId('call'), goalId, turn: 1, attempt: 1, agent: word, model: word },
      ...{ status: 'settled', reservedMicroUsd: cost, reservedTokens: 0, costMicroUsd: cost },
    },
  });
  if (followUp) await add('goal.closed', { outcome: followUp, reason: word });
  return goalId;
}
