import type { JsonObject } from '@countersign/workflows/protocol/capability';
import type { Draft, Revisions } from '@countersign/workflows/protocol/kernel-record';
import { isGranted } from '@countersign/workflows/rules/applicability';
import { type ExpandedStep, expandMacros } from '@countersign/workflows/rules/expand-macros';
import { checkPlan, type Question } from '@countersign/workflows/rules/plan-check';
import { budgetLeft } from '../budgets/call-charges';
import { digestOf } from '../ledger/digest';
import { checkInput } from './check-input';
import { charge } from './guards';
import { blame, KernelRefusal, refusal } from './refusal';
import { scrubJson } from './scrub-json';
import type { Candidate, Session } from './session';

/** Puts a draft to the plan check, and records the verdict. `bound`: its revisions when proposed. */
export async function checkDraft(
  session: Session,
  tool: Question['tool'],
  draft: Draft,
  bound?: Revisions,
): Promise<Candidate> {
  const { dependencies, request, catalog, opened, journal } = session;
  const { descriptors } = catalog;
  requireNoSecret(session, draft, tool === 'read' ? 'input' : 'steps');
  const { steps } = expandMacros(draft.steps, descriptors);
  const planned = tool !== 'read';
  const callsLeft = planned ? (await budgetLeft(dependencies.db, request.goal.id)).calls : null;
  // No plan is small enough then, so people are asked to raise the budget.
  if (callsLeft === 0) await charge(session, steps.length);
  const revisions = planned ? await revisionsOf(session, steps) : {};
  const suspended = await catalog.suspended();
  const digest = digestOf(draft);
  const question = {
    tool,
    draft,
    digest,
    suspended,
    callsLeft,
    bound: bound ?? revisions,
    revisions,
  };
  const diagnostics = checkPlan(question, {
    descriptors,
    opened,
    state: journal.state,
    checkInput,
  });
  journal.note({ kind: 'checked', ...question, diagnostics });
  if (diagnostics.length > 0) throw new KernelRefusal(diagnostics);
  const id = `plan_${digestOf({ digest, revisions }).slice(-12)}`;
  return { id, draft, digest, steps, bound: revisions, undo: null };
}

/** No server is asked on behalf of a step that is not granted. */
export function revisionsOf(
  { catalog, opened }: Session,
  steps: ExpandedStep[],
): Promise<Revisions> {
  const ids = [...new Set(steps.map(({ capability }) => capability))];
  return catalog
    .revisions(ids.filter((id) => catalog.descriptors.has(id) && isGranted(id, opened.situation)))
    .catch((error) => {
      throw blame(error, 'UNAVAILABLE', 'steps', 'Try again later, or answer with cannotProceed.');
    });
}

export function requireNoSecret({ dependencies }: Session, value: JsonObject, at: string): void {
  const { secrets } = dependencies;
  const json = JSON.stringify(value);
  if (JSON.stringify(scrubJson(secrets, value)) === json) return;
  if (json.includes('\\u0000') && !secrets.foundIn(Buffer.from(json))) {
    throw refusal('INVALID_INPUT', at, 'The input holds a NUL character.', 'Remove it.');
  }
  const message = "The input holds one of the service's secrets, which may not be stored or sent.";
  throw refusal(
    'SECRET_IN_INPUT',
    at,
    message,
    'Leave it out. Capabilities add their own credentials.',
  );
}
