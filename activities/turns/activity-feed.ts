import type { Transaction } from '@countersign/prisma/client';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { Lease } from '../gateway/gateway';
import type { Secrets } from '../secrets/secrets';
import { heldBy } from './lease';

/** The latest lines on what an agent is doing, which reach the database with its heartbeat. */
export interface ActivityFeed {
  add(line: string): void;
  /** Renews the lease and stores the lines. Answers whether the attempt still holds its turn. */
  flush(tx: Transaction): Promise<boolean>;
}

const keptLines = 100;

export function createActivityFeed(
  lease: Lease,
  earlier: { activity: string[]; activityCount: number },
  secrets: Secrets,
): ActivityFeed {
  const lines = [...earlier.activity];
  let activityCount = earlier.activityCount;
  return {
    add(line) {
      activityCount += 1;
      if (lines.push(line) > keptLines) lines.shift();
    },
    async flush(tx) {
      const activity = lines.map((line) => visibleLine(secrets.scrub(line)));
      const { count } = await tx.turn.updateMany({
        where: heldBy(lease),
        data: { heartbeatAt: new Date(), activity, activityCount },
      });
      return count > 0;
    },
  };
}
