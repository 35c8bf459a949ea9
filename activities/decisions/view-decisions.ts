import type { Transaction } from '@countersign/prisma/client';
import type { DecisionView } from '@countersign/workflows/protocol/decision-views';
import type { Decision } from '@countersign/workflows/protocol/gate';
import type { GateSummary } from '@countersign/workflows/protocol/views';
import { decidedBy } from '@countersign/workflows/rules/decided';
import {
  effectsIn,
  evidenceAbout,
  type Story,
  workAfter,
} from '@countersign/workflows/rules/story';
import { findGateSummaries } from '../gates/list-gates';
import { readStory } from '../ledger/chain';
import type { Reader } from '../people/actor';

type Grounds = Pick<DecisionView, 'checks' | 'artifact'>;

/** The caller has checked the right to read their gates. */
export async function viewDecisions(
  reader: Reader,
  decisions: Decision[],
): Promise<DecisionView[]> {
  const ids = decisions.map(({ gate }) => gate);
  const gates = await findGateSummaries(reader, { where: { id: { in: ids } } });
  const views: DecisionView[] = [];
  for (const decision of decisions) {
    const gate = gates.find(({ id }) => id === decision.gate);
    if (!gate) throw new Error(`The gate ${decision.gate} has a Decision and no summary`);
    views.push(await viewOf(reader.db, gate, decision));
  }
  return views;
}

async function viewOf(
  db: Transaction,
  gate: GateSummary,
  decision: Decision,
): Promise<DecisionView> {
  const { id, goal, request } = gate;
  const story = goal ? await readGrounds(db, goal) : [];
  const decided = story.findIndex(
    ({ type, content }) => type === 'gate.decided' && content.gate === id,
  );
  const known = story.slice(0, decided);
  const grounds = groundsOf(gate, decision, known);
  const planGate = request.kind === 'unknown' ? request.gate : id;
  return {
    ...decision,
    ...grounds,
    at: gate.closedAt ?? gate.openedAt,
    by: decidedBy(decision),
    url: gate.url,
    project: gate.project,
    goal,
    title: gate.title,
    requester: gate.requester,
    consequence: gate.headline,
    chosen: chosenAt(gate, decision),
    // An approval is Evidence too, but is no ground for itself.
    evidence: evidenceAbout(known, grounds.artifact).filter(({ kind }) => kind !== 'approval'),
    effects: effectsIn(story).filter((effect) => effect.gate === planGate),
    receipt: goal ? await receiptOf(db, id, goal) : null,
  };
}

/** A Proposal's label is its agent's prose, so it is named by its letter and its author. */
function chosenAt({ kind, options }: GateSummary, { choice }: Decision): string | null {
  const option = options.find(({ id }) => id === choice);
  if (!option) return null;
  return kind === 'select' ? `${option.id}, by ${option.agent}` : option.label;
}

function readGrounds(db: Transaction, goalId: string): Promise<Story> {
  return readStory(db, goalId, [
    'turn.ended',
    'proposal.published',
    'contract.signed',
    'evidence.recorded',
    'gate.decided',
    'effect.ended',
  ]);
}

function groundsOf({ request }: GateSummary, { choice }: Decision, known: Story): Grounds {
  if (request.kind === 'adopt') return { checks: request.checks, artifact: request.plan.artifact };
  if (request.kind === 'action') return { checks: null, artifact: request.plan.artifact };
  if (request.kind !== 'select') {
    return { checks: null, artifact: 'turn' in request ? workAfter(known, request.turn) : null };
  }
  const bid = request.bids.find(({ id }) => id === choice);
  const trial = request.proposals.find(({ id }) => id === bid?.proposal)?.trial;
  return { checks: trial?.checks ?? null, artifact: trial?.artifact ?? null };
}

/** A gate of a revert belongs to the revert's Receipt. */
async function receiptOf(db: Transaction, id: string, goalId: string): Promise<number | null> {
  const { run } = await db.gate.findUniqueOrThrow({ where: { id }, select: { run: true } });
  const receipt = await db.receipt.findFirst({ where: { goalId, run }, select: { number: true } });
  return receipt?.number ?? null;
}
