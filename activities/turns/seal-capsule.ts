import { isUtf8 } from 'node:buffer';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Database, Transaction } from '@countersign/prisma/client';
import type { Capsule } from '@countersign/workflows/protocol/capsule';
import type { Agent } from '@countersign/workflows/protocol/definitions';
import type { Attachment } from '@countersign/workflows/protocol/goal';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { capsuleFor, type Occasion } from '@countersign/workflows/rules/capsule';
import { grantFor } from '@countersign/workflows/rules/contract';
import { isBehindBarrier } from '@countersign/workflows/rules/duty';
import { artifactIn, frozenIn, malformedIn, type Story } from '@countersign/workflows/rules/story';
import { leanCapsule } from '../agents/model/lean-capsule';
import { arenaBrief } from '../arena/brief';
import type { Lease } from '../gateway/gateway';
import { withGoal } from '../goals/lock-goal';
import { getBlob } from '../ledger/blobs';
import { readStory, record } from '../ledger/chain';
import { teamBrief } from '../team/brief';

interface CapsuleRequest extends Pick<Occasion, 'turn' | 'duty' | 'attachments' | 'setupFailure'> {
  agent: Agent;
  /** The work that the turn starts from. */
  artifact: Digest | null;
}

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
    laid.push({ name, ...shortTextOf(bytes) });
  }
  return laid;
}

export function shortTextOf(bytes: Buffer): { text?: string } {
  const isShortText = bytes.length <= inlineBytes && isUtf8(bytes) && !bytes.includes(0);
  return isShortText ? { text: bytes.toString() } : {};
}

/** Builds what this attempt is told, and records it before the agent sees it. */
export function sealCapsule(
  db: Database,
  { goalId, turn, attempt }: Lease,
  request: Omit<CapsuleRequest, 'turn'>,
  given?: Capsule,
): Promise<{ capsule: Capsule; digest: Digest }> {
  return withGoal(db, goalId, async (tx, row) => {
    if (row.status === 'closed') throw new Error(`The Goal ${goalId} has closed`);
    const capsule =
      given ?? (await buildCapsule(tx, await readStory(tx, goalId), { ...request, turn }));
    const event = { type: 'capsule.sealed', content: capsule } as const;
    return { capsule, digest: await record(tx, goalId, `${turn}/${attempt}`, event) };
  });
}

/** `whole` is the Goal's whole story, of which the Duty's brief says what the turn may know. */
export async function buildCapsule(
  tx: Transaction,
  whole: Story,
  { agent, artifact, ...request }: CapsuleRequest,
): Promise<Capsule> {
  const { turn, duty } = request;
  const goal = frozenIn(whole).content;
  const brief = isBehindBarrier(duty)
    ? await arenaBrief(tx, whole, { duty, agent: agent.name })
    : await teamBrief(tx, whole, { duty, agent: agent.name });
  const occasion = {
    ...request,
    artifact: artifactIn(whole, artifact),
    grant: grantFor(goal, whole, duty),
    budgetLeft: brief.capsule.budgetLeft,
    badAnswer: malformedIn(whole, turn)?.diagnostic,
  };
  const capsule = capsuleFor(goal, brief.story, occasion, brief.capsule);
  // Every proposer gets the same Capsule, whatever its adapter.
  return agent.adapter === 'model' && duty.kind !== 'propose' ? leanCapsule(capsule) : capsule;
}
