import type { GoalRow, Transaction } from '@countersign/prisma/client';
import { Facts } from '@countersign/workflows/protocol/policy';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import type { Verdict } from '@countersign/workflows/protocol/verdict';
import { eventsOf, type Story } from '@countersign/workflows/rules/story';
import { getObject } from '../../ledger/blobs';
import { readStory } from '../../ledger/chain';
import { judgeBy } from '../../policy/judge';
import { compare, type Findings, unlessGone } from './findings';
import { policiesAt, readActs } from './policies-then';

interface Ruling {
  at: string;
  sequence: number;
  facts: Digest;
  recorded: Verdict;
}

/** Judges each gate's stored Facts by the policies that were in force at the time. */
export async function replayPolicy(
  db: Transaction,
  { id, project }: GoalRow,
  findings: Findings,
): Promise<void> {
  const story = await unlessGone(findings, id, () =>
    readStory(db, id, ['gate.opened', 'effect.denied']),
  );
  const rulings = rulingsIn(story ?? []);
  if (rulings.length === 0) return;
  const rows = await db.ledgerEntry.findMany({
    where: { chain: id, sequence: { in: rulings.map(({ sequence }) => sequence) } },
  });
  const positions = new Map(rows.map(({ sequence, position }) => [sequence, position]));
  const last = Math.max(...positions.values());
  const acts = await unlessGone(findings, 'policies', () => readActs(db, last));
  if (!acts) return;
  for (const { at, sequence, facts: digest, recorded } of rulings) {
    const facts = await unlessGone(findings, at, () => getObject(db, digest, Facts));
    if (!facts) continue;
    const { policies, selfApproval } = await policiesAt(db, acts, positions.get(sequence) ?? 0);
    const replayed = judgeBy(policies, { project, facts, selfApproval });
    compare(findings, 'policies', at, { recorded, replayed });
  }
}

/** The verdict on each gate when it opened, and each denial of a plan that was approved already. */
function rulingsIn(story: Story): Ruling[] {
  const opened = eventsOf(story, 'gate.opened').flatMap(({ content, link: { sequence } }) => {
    const { id: at, facts, verdict: recorded } = content;
    return facts && recorded ? [{ at, sequence, facts, recorded }] : [];
  });
  const denied = eventsOf(story, 'effect.denied').flatMap(({ content, link }): Ruling[] => {
    const { gate, rules, reason } = content;
    const facts = opened.find(({ at }) => at === gate)?.facts;
    const recorded: Verdict = { effect: 'deny', rules, reason };
    return facts
      ? [{ at: `${gate}, before a step`, sequence: link.sequence, facts, recorded }]
      : [];
  });
  return [...opened, ...denied];
}
