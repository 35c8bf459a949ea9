import type { JsonObject } from '@countersign/workflows/protocol/capability';
import { type CommitResult, Plan } from '@countersign/workflows/protocol/effect';
import { kernelLimits } from '@countersign/workflows/protocol/kernel';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { checkToken } from '@countersign/workflows/rules/token-check';
import { z } from 'zod';
import { awaitCommit, submitCommit } from '../effects/commits';
import { getObject } from '../ledger/blobs';
import { digestOfBytes } from '../ledger/digest';
import { revisionsOf } from './check-draft';
import { asRefusal, charge, requireRecorded, requireTurn } from './guards';
import { bindingOf } from './issue-token';
import { learnFrom } from './lessons';
import { candidateOf } from './plans';
import { blame, KernelRefusal } from './refusal';
import { runStep } from './run-steps';
import type { Candidate, Session } from './session';
import { tellResult } from './tell-result';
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
  return tellResult(result);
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
