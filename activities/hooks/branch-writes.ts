import type { Transaction } from '@countersign/prisma/client';
import { Step } from '@countersign/workflows/protocol/effect';
import { z } from 'zod';
import { parseJson } from '../ledger/verify-receipt';

// GitHub can send a delivery again for three days.
const rememberMs = 4 * 86_400_000;
// The ledger has no index by time, so this keeps the search to its end.
const mostRows = 200_000;

const Claim = z.object({ step: Step });

export interface BranchWrite {
  goal: string;
  capability: string;
  undo: boolean;
  commit: string | undefined;
  creates: boolean;
}

/** What Goals lately set out to do to a branch. A claim is recorded before its act, and so before its echo. */
export async function writesTo(
  db: Transaction,
  repository: string,
  branch: string,
): Promise<BranchWrite[]> {
  const rows = await db.$queryRaw<{ chain: string; bytes: Uint8Array }[]>`
    SELECT chain, bytes FROM "LedgerEntry" JOIN "Blob" ON "Blob".digest = content
    WHERE position > (SELECT max(position) FROM "LedgerEntry") - ${mostRows}
      AND type = 'effect.claimed' AND at > ${new Date(Date.now() - rememberMs)}
      AND strpos(encode(bytes, 'escape'), encode(${Buffer.from(JSON.stringify(branch))}::bytea, 'escape')) > 0`;
  return rows.flatMap(({ chain: goal, bytes }) => {
    const step = Claim.safeParse(parseJson(Buffer.from(bytes).toString())).data?.step;
    if (!step || !/^git(?:hub)?\./.test(step.capability)) return [];
    if (step.input.branch !== branch || !isAbout(step, repository)) return [];
    const { capability, undo, input } = step;
    const commit = typeof input.commit === 'string' ? input.commit : undefined;
    return {
      goal,
      capability,
      undo,
      commit,
      creates: !undo && commit !== undefined && !input.from,
    };
  });
}

/** A git step names its repository only in its target, as `ADDRESS#BRANCH`. */
function isAbout({ input, target }: Step, repository: string): boolean {
  const [address = ''] = (typeof input.repository === 'string' ? input.repository : target).split(
    '#',
  );
  const path = address.replace(/(?:\.git)?\/?$/, '').split(/[/:]/);
  return path.slice(-2).join('/').toLowerCase() === repository.toLowerCase();
}
