import type { Artifact } from '@countersign/workflows/protocol/artifact';
import type { Effect } from '@countersign/workflows/protocol/effect';
import type { Evidence } from '@countersign/workflows/protocol/evidence';
import type {
  GateSummary,
  GateView,
  GoalSummary,
  GoalView,
  ReceiptView,
} from '@countersign/workflows/protocol/views';
import { excerpt } from '@countersign/workflows/rules/checks';

// The API's views, cut down for a model. Only ids, states, amounts and links lie outside `untrusted`.

const textCharacters = 2000;
const diffCharacters = 20_000;
const mostItems = 50;

export function briefOfGoalSummary(goal: GoalSummary): object {
  const { title, reason } = goal;
  return { ...standingOf(goal), untrusted: { title, reason: cut(reason) } };
}

export function briefOfGoal(goal: GoalView): object {
  return {
    ...standingOf(goal),
    budgetUsd: goal.budget.usd,
    gates: goal.gates.map(briefOfGateSummary),
    receipts: goal.receipts.map(({ number, outcome, url }) => ({ number, outcome, url })),
    untrusted: {
      title: goal.title,
      reason: cut(goal.reason),
      turns: some(goal.turns, ({ number, agent, status, summary, problem }) => {
        return { number, agent, status, summary: cut(summary), problem: cut(problem) };
      }),
      ...workOf(goal),
    },
  };
}

export function briefOfGateSummary(gate: GateSummary): object {
  const { title, headline } = gate;
  return { ...placeOf(gate), untrusted: { title, headline: cut(headline) } };
}

export function briefOfGate(gate: GateView, diff: string | null): object {
  const { title, headline, warnings, request } = gate;
  return {
    ...placeOf(gate),
    untrusted: {
      title,
      headline: cut(headline),
      warnings,
      waitingFor: gate.waitingFor.map(({ email }) => email),
      steps: some('plan' in request ? request.plan.steps : [], (step) => ({
        capability: step.capability,
        consequence: cut(step.consequence),
        input: cut(JSON.stringify(step.input)),
        preview: cut(step.preview ?? null),
      })),
      ...workOf(gate),
      diff: diff && excerpt(diff, diffCharacters),
    },
  };
}

export function briefOfReceipt({ digest, signature }: ReceiptView): object {
  if (!signature.valid) return { digest, signature: 'invalid', problem: signature.problem };
  const { receipt, keyId } = signature;
  const { number, outcome, closedAt, goal, reason } = receipt;
  return {
    ...{ digest, signature: 'valid', keyId, goal: goal.id, number, outcome, closedAt },
    spentUsd: receipt.spent.usd,
    untrusted: {
      title: goal.title,
      reason: cut(reason),
      decisions: some(receipt.decisions, (decision) => decision),
      ...workOf(receipt),
    },
  };
}

function standingOf({
  id,
  url,
  project,
  status,
  stage,
  outcome,
  paused,
  spent,
}: GoalSummary): object {
  return { id, url, project, status, stage, outcome, paused: paused !== null, spentUsd: spent.usd };
}

function placeOf({ id, kind, goal, status, url, expiresAt }: GateSummary): object {
  return { id, kind, goal, status, url, expiresAt };
}

function workOf(work: {
  artifact: Pick<Artifact, 'files'> | null;
  evidence: Evidence[];
  effects: Effect[];
}): object {
  return {
    files: some(work.artifact?.files ?? [], ({ path, change }) => ({ path, change })),
    evidence: some(work.evidence, ({ level, name, passed, detail }) => {
      return { level, name, passed, detail: cut(detail) };
    }),
    effects: some(work.effects, ({ step, status, detail }) => {
      return { capability: step.capability, status, detail: cut(detail) };
    }),
  };
}

function some<Item>(items: Item[], brief: (item: Item) => object): (object | string)[] {
  const more = items.length - mostItems;
  return [...items.slice(0, mostItems).map(brief), ...(more > 0 ? [`and ${more} more`] : [])];
}

function cut(text: string | null): string | null {
  return text && excerpt(text, textCharacters);
}
