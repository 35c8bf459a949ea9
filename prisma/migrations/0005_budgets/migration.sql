-- A budget counts what was spent before it was applied, and so also what was spent before this table.
-- Working time was kept only as a Goal's total, so it goes to the moment of the Goal's submission.
INSERT INTO "Spending" ("goalId", agent, quarter, project, "microUsd", tokens, "timeMs", turns)
SELECT g.id, s.agent, to_timestamp(floor(extract(epoch FROM s.at) / 900) * 900), g.project,
  sum(s.cost), sum(s.tokens), sum(s.ms), sum(s.turns)
FROM (
  SELECT "goalId", agent, "createdAt" AS at, "costMicroUsd" AS cost, tokens, 0 AS ms, 0 AS turns
  FROM "Reservation" WHERE status IN ('settled', 'estimated')
  UNION ALL
  SELECT "goalId", agent, "startedAt", 0, 0, 0, 1 FROM "Turn" WHERE "startedAt" IS NOT NULL
  UNION ALL
  SELECT id, '', "submittedAt", 0, 0, "spentTimeMs", 0 FROM "Goal" WHERE "spentTimeMs" > 0
) s JOIN "Goal" g ON g.id = s."goalId"
GROUP BY 1, 2, 3, 4;
