import { verifyReceipt } from '@countersign/activities/ledger/verify-receipt';
import type { Database } from '@countersign/prisma/client';
import type { FarSides } from './far-sides';
import type { Job } from './people';
import { SPENDER_LIMIT_USD } from './shapes';

/** What went wrong with the Goals, by the far sides' own counts. */
export async function judgeGoals(db: Database, jobs: Job[], far: FarSides, pem: string) {
  const effects = await far.effects();
  const problems: string[] = [];
  for (const job of jobs) {
    const rows = await db.receipt.findMany({ where: { goalId: job.id }, orderBy: { run: 'asc' } });
    const checks = rows.map(({ envelope }) => verifyReceipt(envelope, pem));
    const isWhole = rows.length === (job.shape.thenRevert ? 2 : 1) && checks.every((c) => c.valid);
    const receipts = checks.map(({ receipt }) => receipt);
    const own = effects.filter((effect) => effect.job === job.name);
    const found = [
      ...ofEffects(job, own),
      ...(isWhole
        ? ofReceipts(job, receipts, own, far.spentMicroUsd(job.name))
        : [`it has ${rows.length} Receipts, or one that does not verify`]),
    ];
    problems.push(...found.map((text) => `${job.name} (${job.shape.name}, ${job.id}): ${text}`));
  }
  const strays = effects.filter((effect) => !jobs.some(({ name }) => name === effect.job));
  if (strays.length > 0) problems.push(`${strays.length} effects belong to no Goal`);
  if ((await db.goal.count()) !== jobs.length) problems.push('a submission made two Goals');
  const spenders = jobs.filter(({ shape }) => shape.name === 'overspend');
  const spent = spenders.reduce((sum, { name }) => sum + far.spentMicroUsd(name), 0);
  if (spent > SPENDER_LIMIT_USD * 1e6) problems.push(`an agent's budget was passed: ${spent}`);
  return problems;
}

function* ofEffects({ shape, approvedAtMs }: Job, effects) {
  for (const undo of [false, true]) {
    const times = effects.filter((effect) => Boolean(effect.undo) === undo).length;
    if (times > 1) yield `its effect happened ${times} times`;
  }
  if (!shape.allowed && effects.some(({ atMs }) => !(atMs >= approvedAtMs))) {
    yield 'an effect came with no approval before it';
  }
}

function* ofReceipts({ shape, votes }: Job, receipts, effects, servedMicroUsd: number) {
  const [{ outcome, reason, spent, budget }, revert] = receipts;
  if (!shape.outcomes.includes(outcome)) yield `it ended ${outcome}. ${reason}`;
  const claimed = Number(outcome === 'adopted') + Number(revert?.outcome === 'reverted');
  if (effects.length !== claimed) {
    yield `its Receipts tell of ${claimed} effects, and the far side saw ${effects.length}`;
  }
  if (revert && revert.outcome !== 'reverted') yield `its revert ended ${revert.outcome}`;
  const decisions = receipts.flatMap((receipt) => receipt.decisions);
  for (const { gate, verb } of votes) {
    const kept = decisions.find((decision) => decision.gate === gate)?.votes;
    if (!kept?.some((vote) => vote.verb === verb)) yield `the vote on ${gate} was lost`;
  }
  if (servedMicroUsd > Math.min(budget.microUsd, spent.microUsd)) {
    yield `the model served ${servedMicroUsd} µ$, of a budget of ${budget.microUsd}, and ${spent.microUsd} were counted`;
  }
}

/** A message that is sent again under the same id is one report. */
export async function judgeRounds(db: Database, far: FarSides) {
  const problems: string[] = [];
  for (const { id } of await db.round.findMany()) {
    const where = { type: 'round.closed', key: { endsWith: id } };
    const closings = await db.ledgerEntry.count({ where });
    if (closings !== 1) problems.push(`${id} has ${closings} closing records`);
  }
  for (const { id: object } of far.source.rows) {
    const reports = far.receiver.requests.filter(({ body }) =>
      JSON.parse(body).data.items?.some((item) => item.object === object),
    );
    const times = new Set(reports.map(({ id }) => id)).size;
    if (times !== 1) problems.push(`${object} was reported ${times} times`);
  }
  return problems;
}
