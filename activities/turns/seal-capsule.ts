import { isUtf8 } from 'node:buffer';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Database } from '@countersign/prisma/client';
import type { Capsule } from '@countersign/workflows/protocol/capsule';
import type { Agent } from '@countersign/workflows/protocol/definitions';
import type { Attachment } from '@countersign/workflows/protocol/goal';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { capsuleFor, type Occasion } from '@countersign/workflows/rules/capsule';
import { frozenIn } from '@countersign/workflows/rules/story';
import { usdOf } from '@countersign/workflows/rules/wording';
import { leanCapsule } from '../agents/model/lean-capsule';
import { budgetOf, readSpend } from '../budgets/spend';
import type { Lease } from '../gateway/gateway';
import { withGoal } from '../goals/lock-goal';
import { getBlob } from '../ledger/blobs';
import { readStory, record } from '../ledger/chain';

const inlineBytes = 16 * 1024;

/** Writes the attachments into `folder`, and answers the text of those that are short text. */
export async function layAttachments(
  db: Database,
  attachments: Attachment[],
  folder: string,
): Promise<{ name: string; text?: string }[]> {
  await mkdir(folder);
  const laid: { name: string; text?: string }[] = [];
  for (const { name, digest } of attachments) {
    const bytes = await getBlob(db, digest);
    await writeFile(join(folder, name), bytes);
    const isShortText = bytes.length <= inlineBytes && isUtf8(bytes) && !bytes.includes(0);
    laid.push(isShortText ? { name, text: bytes.toString() } : { name });
  }
  return laid;
}

/** Builds what this attempt is told, and records it before the agent sees it. */
export function sealCapsule(
  db: Database,
  { goalId, turn, attempt }: Lease,
  occasion: Omit<Occasion, 'turn' | 'budgetLeft'>,
  adapter: Agent['adapter'],
): Promise<{ capsule: Capsule; digest: Digest }> {
  return withGoal(db, goalId, async (tx, row) => {
    if (row.status === 'closed') throw new Error(`The Goal ${goalId} has closed`);
    const story = await readStory(tx, goalId);
    const budget = budgetOf(row);
    const spent = await readSpend(tx, row);
    const budgetLeft = {
      usd: usdOf(Math.max(budget.microUsd - spent.microUsd, 0)),
      timeMs: Math.max(budget.timeMs - spent.timeMs, 0),
    };
    const whole = capsuleFor(frozenIn(story).content, story, { ...occasion, turn, budgetLeft });
    const capsule = adapter === 'model' ? leanCapsule(whole) : whole;
    const event = { type: 'capsule.sealed', content: capsule } as const;
    return { capsule, digest: await record(tx, goalId, `${turn}/${attempt}`, event) };
  });
}
