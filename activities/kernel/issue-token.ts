import { Plan } from '@countersign/workflows/protocol/effect';
import type { Binding, Claims, Revisions } from '@countersign/workflows/protocol/kernel-record';
import { stateAfter, submittedFor } from '@countersign/workflows/rules/kernel-state';
import { repeatedPlan, writesOutside } from '@countersign/workflows/rules/plan-check';
import { getObject, putObject } from '../ledger/blobs';
import { digestOfBytes } from '../ledger/digest';
import { newId } from '../service/ids';
import { checkDraft } from './check-draft';
import { KernelRefusal } from './refusal';
import { readKernelRecords } from './seal-records';
import type { Candidate, Session } from './session';
import { planToSign } from './sign-plan';

const TOKEN_LIFETIME_MS = 10 * 60_000;

export function bindingOf(
  { opened, request }: Session,
  plan: string,
  revisions: Revisions,
): Binding {
  const { base, catalog, grant } = opened;
  const { goalId, turn, attempt } = request.lease;
  return { plan, base, revisions, catalog, grant, lease: `${goalId}/${turn}/${attempt}` };
}

export function isGated({ catalog }: Session, { steps }: Candidate): boolean {
  return steps
    .flatMap(({ capability }) => catalog.descriptors.get(capability) ?? [])
    .some(writesOutside);
}

/** Checks the candidate again, works out its Plan, and binds a token to that. */
export async function issueToken(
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
