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
import {
  briefOfArena,
  briefOfHandoffs,
  briefOfJudgement,
  briefOfRounds,
  briefOfTeam,
} from './arena-briefs';
import { cut, some } from './cut';

// The API's views, cut down for a model. Only ids, states, amounts and links lie outside `untrusted`.

const diffCharacters = 20_000;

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
      turns: some(goal.turns, ({ number, agent, duty, status, summary, problem }) => {
        return {
          number,
          agent,
          duty: duty.kind,
          status,
          summary: cut(summary),
          problem: cut(problem),
        };
      }),
      arena: briefOfArena(goal.arena),
      team: briefOfTeam(goal),
      handoffs: briefOfHandoffs(goal),
      ...briefOfJudgement(goal.reviews, goal.dissent),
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
      arena: briefOfArena(gate.arena),
      ...briefOfJudgement(gate.review ? [gate.review] : [], gate.dissent),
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
      ...briefOfRounds(receipt),
      handoffs: briefOfHandoffs(receipt),
      ...briefOfJudgement(receipt.reviews, receipt.dissent),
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
