import type { DraftStep, JsonObject } from '@countersign/workflows/protocol/capability';
import { Plan } from '@countersign/workflows/protocol/effect';
import { kernelLimits } from '@countersign/workflows/protocol/kernel';
import type { Binding, Claims, Revisions } from '@countersign/workflows/protocol/kernel-record';
import { stateAfter, submittedFor } from '@countersign/workflows/rules/kernel-state';
import { repeatedPlan, writesOutside } from '@countersign/workflows/rules/plan-check';
import { z } from 'zod';
import { planUndo } from '../effects/commits';
import { getObject, putObject } from '../ledger/blobs';
import { readStory } from '../ledger/chain';
import { digestOfBytes } from '../ledger/digest';
import { newId } from '../service/ids';
import { checkDraft } from './check-draft';
import { blame, KernelRefusal, refusal } from './refusal';
import { readKernelRecords } from './seal-records';
import type { Candidate, Session } from './session';
import { planToSign } from './sign-plan';
import { defineTool, PlanId, Steps } from './tool';

const TOKEN_LIFETIME_MS = 10 * 60_000;

export const propose = defineTool({
  name: 'propose',
  description:
    'Checks a plan of steps, and keeps it as a candidate. It changes nothing. Next, preview or validate it.',
  readOnly: true,
  arguments: z.strictObject({ steps: Steps }),
  async run(session, { steps }) {
    const { id, steps: expanded } = await proposeSteps(session, steps);
    return { plan: id, steps: expanded.map(({ capability }) => capability) };
  },
});

export const preview = defineTool({
  name: 'preview',
  description: 'Shows what a plan would change. It changes nothing, and its token cannot commit.',
  readOnly: true,
  arguments: z.strictObject({ plan: PlanId }),
  async run(session, { plan: id }) {
    const { token, plan } = await issue(session, candidateOf(session, id), 'preview');
    return { plan: id, token, steps: stepsInWords(plan) };
  },
});

export const validate = defineTool({
  name: 'validate',
  description:
    'Checks a plan in full, and gives the token that commit needs. Give `plan`, or `steps` to propose them as well.',
  readOnly: true,
  arguments: z
    .strictObject({ plan: PlanId.optional(), steps: Steps.optional() })
    .refine(({ plan, steps }) => !plan !== !steps, 'Give either `plan` or `steps`'),
  async run(session, { plan = '', steps }) {
    const candidate = steps ? await proposeSteps(session, steps) : candidateOf(session, plan);
    const { token } = await issue(session, candidate, 'commit');
    return { plan: candidate.id, token, gated: isGated(session, candidate) };
  },
});

export const revert = defineTool({
  name: 'revert',
  description: 'Makes a plan that undoes a commit, where that can be done. Validate and commit it.',
  readOnly: false,
  arguments: z.strictObject({ commit: z.string().max(100) }),
  async run(session, { commit }) {
    const { dependencies, request, catalog } = session;
    const story = await readStory(dependencies.db, request.goal.id);
    const undo = await planUndo(catalog, story, commit).catch((error) => {
      throw blame(error, 'NOT_REVERTIBLE', 'commit', 'Propose steps that put it right, or say so.');
    });
    const steps = undo.steps.map(({ capability, input }) => ({ capability, input }));
    const candidate = await checkDraft(session, 'revert', { steps, undoes: commit });
    session.candidates.set(candidate.id, { ...candidate, undo });
    return { plan: candidate.id, steps: stepsInWords(undo) };
  },
});

export function candidateOf({ candidates }: Session, id: string): Candidate {
  const candidate = candidates.get(id);
  if (candidate) return candidate;
  const message = `No plan "${id}" was proposed in this turn.`;
  throw refusal('UNKNOWN_PLAN', 'plan', message, 'Use the `plan` that propose answered.');
}

export function bindingOf(
  { opened, request }: Session,
  plan: string,
  revisions: Revisions,
): Binding {
  const { base, catalog, grant } = opened;
  const { goalId, turn, attempt } = request.lease;
  return { plan, base, revisions, catalog, grant, lease: `${goalId}/${turn}/${attempt}` };
}

function isGated({ catalog }: Session, { steps }: Candidate): boolean {
  return steps
    .flatMap(({ capability }) => catalog.descriptors.get(capability) ?? [])
    .some(writesOutside);
}

async function proposeSteps(session: Session, steps: DraftStep[]): Promise<Candidate> {
  const candidate = await checkDraft(session, 'propose', { steps, undoes: null });
  session.candidates.set(candidate.id, candidate);
  return candidate;
}

async function issue(
  session: Session,
  candidate: Candidate,
  purpose: Claims['purpose'],
): Promise<{ token: string; plan: Plan }> {
  const { dependencies, request, journal } = session;
  const { id, draft, digest, bound } = candidate;
  await checkDraft(session, purpose === 'commit' ? 'validate' : 'preview', draft, bound);
  const plan =
    (await submittedEarlier(session, candidate)) ??
    candidate.undo ??
    (await planAfresh(session, candidate));
  const toSign = purpose === 'commit' && isGated(session, candidate);
  const signed = toSign ? await putObject(dependencies.db, plan) : null;
  if (signed) journal.weigh(JSON.stringify(plan).length);
  const token = newId(purpose === 'commit' ? 'token' : 'preview');
  const expiresAtMs = Date.now() + (request.tokenLifetimeMs ?? TOKEN_LIFETIME_MS);
  const claims = { purpose, binding: bindingOf(session, id, bound), expiresAtMs };
  journal.note({ kind: 'issued', token: digestOfBytes(token), claims, draft: digest, signed });
  return { token, plan };
}

async function planAfresh(session: Session, candidate: Candidate): Promise<Plan> {
  try {
    return await planToSign(session, candidate);
  } catch (error) {
    if (!(error instanceof KernelRefusal) || error.diagnostics[0]?.code === 'UNAVAILABLE')
      throw error;
    const repeated = session.failed.has(candidate.digest);
    session.failed.add(candidate.digest);
    throw repeated ? new KernelRefusal([...error.diagnostics, repeatedPlan]) : error;
  }
}

/** A first commit changes the world, so planning it afresh after a crash would make it a second. */
async function submittedEarlier(session: Session, { digest }: Candidate): Promise<Plan | null> {
  const { db } = session.dependencies;
  const { lease } = session.request;
  if (lease.attempt <= 1) return null;
  const retraced = submittedFor(session.journal.state, digest).length;
  for (const { turn, attempt, entries } of await readKernelRecords(db, lease.goalId)) {
    if (turn !== lease.turn || attempt >= lease.attempt) continue;
    const signed = submittedFor(stateAfter(await entries()), digest)[retraced];
    if (signed) return getObject(db, signed, Plan);
  }
  return null;
}

function stepsInWords({ steps }: Plan): JsonObject[] {
  const room = Math.floor(kernelLimits.pageCharacters / steps.length);
  return steps.map(({ capability, consequence, reversible, preview: text }) => ({
    capability,
    consequence,
    reversible,
    ...(text && { preview: text.length > room ? `${text.slice(0, room)}… (cut)` : text }),
  }));
}
