import type { GoalRow } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';

export function whyPurged({ id, purgedAt }: GoalRow): string | null {
  const day = purgedAt?.toISOString().slice(0, 10);
  return day
    ? `The files and output of ${id} were purged on ${day}, under the \`retention\` setting. Its Receipt and its timeline are kept.`
    : null;
}

export function requireUnpurged(goal: GoalRow): void {
  const why = whyPurged(goal);
  if (why) throw new CountersignError('not_found', why);
}
