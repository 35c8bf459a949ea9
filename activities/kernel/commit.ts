import type { JsonObject } from '@countersign/workflows/protocol/capability';
import { type CommitResult, Plan } from '@countersign/workflows/protocol/effect';
import { type Diagnostic, kernelLimits } from '@countersign/workflows/protocol/kernel';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { checkToken } from '@countersign/workflows/rules/token-check';
import { z } from 'zod';
import { awaitCommit, submitCommit } from '../effects/commits';
import { getObject } from '../ledger/blobs';
import { digestOfBytes } from '../ledger/digest';
import { revisionsOf } from './check-draft';
import { learnFrom } from './discover';
import { asRefusal, charge, requireRecorded, requireTurn } from './guards';
import { bindingOf, candidateOf } from './plans';
import { blame, KernelRefusal } from './refusal';
import { runStep } from './run-steps';
import type { Candidate, Session } from './session';
import { defineTool, PlanId } from './tool';

// Some agent programs give up on a tool after 60 seconds.
const COMMIT_WAIT_MS = 20_000;

export const commit = defineTool({
  name: 'commit',
  description:
    'Carries out a validated plan. If it answers AWAITING_APPROVAL, end your turn with answer: your next turn is told the result.',
  readOnly: false,
  arguments: z.strictObject({ plan: PlanId, token: z.string().max(100).describe('From validate') }),
  async run(session, { plan, token }) {
    const candidate = candidateOf(session, plan);
    const signed = await spend(session, candidate, digestOfBytes(token));
    await charge(session, candidate.steps.length);
    await requireRecorded(session);
    return signed ? submit(session, candidate, signed) : runInTurn(session, candidate);
  },
});

/** Answers the Plan that the token stands for, or `null` if it needs no gate. */
async function spend(
  session: Session,
  candidate: Candidate,
  token: Digest,
): Promise<Digest | null> {
  const { journal } = session;
  const binding = bindingOf(session, candidate.id, await revisionsOf(session, candidate.steps));
  const presented = { token, binding, atMs: Date.now() };
  const diagnostics = checkToken(presented, journal.state);
  journal.note({ kind: 'presented', ...presented, diagnostics });
  if (diagnostics.length > 0) throw new KernelRefusal(diagnostics);
  return journal.state.issued.get(token)?.signed ?? null;
}

async function submit(session: Session, candidate: Candidate, signed: Digest): Promise<JsonObject> {
  const { dependencies, request } = session;
  const { lease, agent, signal } = request;
  const plan = await getObject(dependencies.db, signed, Plan);
  const first = await submitCommit(dependencies, { lease, agent, plan }).catch((error) => {
    throw blame(error, 'COMMIT_REFUSED', 'plan', 'Nothing was written. Do as the message says.');
  });
  const waitMs = request.commitWaitMs ?? COMMIT_WAIT_MS;
  const wait = { lease, commit: first.commit, waitMs, signal };
  // It is submitted, so the agent must hear of it whatever goes wrong with the wait.
  const result =
    first.status === 'in_progress'
      ? await awaitCommit(dependencies, wait).catch(() => first)
      : first;
  await conclude(session, candidate, result.commit, result.status);
  request.onActivity(`Committed ${result.commit}: ${result.status.replace('_', ' ')}`);
  return told(result);
}

function told(result: CommitResult): JsonObject {
  const room = kernelLimits.pageCharacters / result.steps.length;
  const steps = result.steps.map(({ output, ...step }) => {
    const text = JSON.stringify(output);
    if (text.length <= room) return { ...step, output };
    return { ...step, text: text.slice(0, room), totalCharacters: text.length };
  });
  const shown = { ...result, steps };
  const next = 'End your turn now, with answer. Your next turn is told the result.';
  if (result.status === 'done') return shown;
  if (result.status === 'awaiting_approval') return { code: 'AWAITING_APPROVAL', ...shown, next };
  if (result.status === 'in_progress') return { code: 'IN_PROGRESS', ...shown, next };
  throw new KernelRefusal([failureOf(result)], shown);
}

function failureOf({ commit: id, status, reason, revertible }: CommitResult): Diagnostic {
  const about = { at: 'plan', message: reason ?? `The commit ended as ${status}.` };
  if (status === 'unknown') {
    return { code: 'OUTCOME_UNKNOWN', ...about, mend: 'Do not send it again. End your turn.' };
  }
  if (status === 'rejected' || status === 'expired') {
    const mend = 'Propose a different plan, or answer with cannotProceed.';
    return { code: 'COMMIT_REFUSED', ...about, mend };
  }
  const undo = revertible ? ` To undo them, call revert with {"commit": "${id}"}.` : '';
  return { code: 'STEP_FAILED', ...about, mend: `\`steps\` says which steps happened.${undo}` };
}

async function runInTurn(session: Session, candidate: Candidate): Promise<JsonObject> {
  const room = Math.floor(kernelLimits.pageCharacters / candidate.steps.length);
  const outputs = {};
  const steps: JsonObject[] = [];
  for (const [index, step] of candidate.steps.entries()) {
    const { capability, at } = step;
    try {
      if (index > 0) await requireTurn(session);
      steps.push({ capability, status: 'done', ...(await runStep(session, step, outputs, room)) });
    } catch (error) {
      const status = index > 0 ? 'partial' : 'failed';
      await conclude(session, candidate, null, status);
      const rest = candidate.steps.slice(index).map((each) => ({
        capability: each.capability,
        status: each === step ? 'failed' : 'not_run',
      }));
      const mend = 'The steps marked done stand. Plan only the rest again.';
      const { diagnostics } = asRefusal(
        session.dependencies,
        blame(error, 'STEP_FAILED', at, mend),
      );
      throw new KernelRefusal(diagnostics, { status, steps: [...steps, ...rest] });
    }
  }
  await conclude(session, candidate, null, 'done');
  return { status: 'done', steps };
}

async function conclude(
  session: Session,
  { id: plan, draft, steps }: Candidate,
  gate: string | null,
  status: CommitResult['status'],
): Promise<void> {
  const capabilities = [...new Set(steps.map(({ capability }) => capability))];
  session.journal.note({ kind: 'committed', plan, commit: gate, capabilities, status });
  if (status !== 'done' || draft.undoes) return;
  await learnFrom(
    session,
    draft.steps.map(({ capability }) => capability),
  );
}
