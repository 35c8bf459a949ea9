import { freshDatabase } from '@countersign/test/harness/database';
import { callerWith } from '@countersign/test/harness/goal-at-gate';
import { pastGoal } from '@countersign/test/harness/past-goals';
import { Insights } from '@countersign/workflows/protocol/insights';
import { afterAll, expect, it } from 'vitest';
import { z } from 'zod';
import { exportInsights, showInsights } from './show-insights';

const { db, drop } = await freshDatabase();
afterAll(drop);

const word = 'zanzibar';
const project = word;
const minutes = 60_000;
const past = (more) => pastGoal(db, { word, project, usd: 1, ...more });
for (const wait of [1, 2, 3, 4]) await past({ waitMs: wait * minutes, daysAgo: wait });
await past({
  waitMs: 0,
  byRule: true,
  turns: [
    [word, false],
    ['strong', true],
  ],
});
await past({ waitMs: 90 * minutes, followUp: 'reverted' });
await past({ followUp: 'closed' });
await past({ outcome: 'failed', turns: [[word, false]], usd: 2 });
await past({ outcome: 'cancelled' });
await past({ unmetered: true, usd: 7 });
await past({ daysAgo: 40 });
await past({ project: 'other' });
const evaluation = await past({ outcome: 'failed', waitMs: minutes });
await db.certification.create({ data: { goalId: evaluation, project, agent: word } });

it("works each figure out from the viewer's projects, leaving out evaluations", async () => {
  const insights = await showInsights(await callerWith(db, 'viewer', project), { days: 30 });
  expect(insights).toMatchObject({
    goals: 10,
    adoption: { count: 6, of: 9 },
    cost: { microUsd: 10e6, adopted: 5, microUsdPerAdopted: 2e6, unmeteredGoals: 1 },
    waiting: { gates: 5, medianMs: 3 * minutes, p90Ms: 90 * minutes, decidedByRule: 1 },
    rework: { count: 3, of: 9 },
    comparison: { verdict: 'too_little_data' },
  });
  expect(insights.rework.causes.filter(({ goals }) => goals > 0)).toEqual([
    { cause: 'checks', goals: 1 },
    { cause: 'takeover', goals: 1 },
    { cause: 'takenBack', goals: 2 },
  ]);
  expect(insights.periods.reduce((sum, { adopted }) => sum + adopted, 0)).toBe(6);
});

it('gives no figure from too little data', async () => {
  expect(await showInsights(await callerWith(db, 'viewer', 'other'), { days: 30 })).toMatchObject({
    goals: 1,
    adoption: { share: null },
    cost: { microUsdPerAdopted: null },
    waiting: { medianMs: null },
    rework: { share: null },
  });
});

it('exports, for an admin only, figures that hold no prompt, content, name or id', async () => {
  const query = { days: 30 };
  await expect(exportInsights(await callerWith(db, 'approver', project), query)).rejects.toThrow(
    /admin/,
  );
  const admin = await callerWith(db, 'admin', project);
  admin.actor.roles.push({ project: 'other', role: 'viewer' });

  const exported = await exportInsights(admin, query);

  expect(exported.goals).toBe(10);
  expect(JSON.stringify(exported)).not.toMatch(/zanzibar|strong|goal_|gate_|user_|sha256|@/);
});

it('has no field that could hold free text', () => {
  const free = [];
  JSON.stringify(z.toJSONSchema(Insights), (key, part) => {
    const isText = part?.type === 'string' && !part.enum && part.format !== 'date';
    if (isText || part?.additionalProperties || part?.propertyNames) free.push(key);
    return part;
  });
  expect(free).toEqual([]);
});
