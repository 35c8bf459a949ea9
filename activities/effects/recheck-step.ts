import type { Descriptor } from '@countersign/workflows/protocol/capability';
import type { Step } from '@countersign/workflows/protocol/effect';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { isGranted } from '@countersign/workflows/rules/applicability';
import { isCommit } from '@countersign/workflows/rules/commits';
import { referencesIn, resolveReferences } from '@countersign/workflows/rules/references';
import { effectsIn, type Story, standingEffects } from '@countersign/workflows/rules/story';
import { checkInput } from '../kernel/check-input';
import type { Catalog } from '../packs/capability';
import { findCapability, findReader } from './adoption';
import type { DueStep } from './due-step';

/**
 * Validates a step again, since its approval may have taken weeks, and answers it with its `$from`
 * resolved. Throws a CountersignError if it may not be taken.
 */
export async function recheckStep(catalog: Catalog, story: Story, due: DueStep): Promise<Step> {
  const { step, index } = due.intent;
  const { capability, major, readOnly, undoes } = step;
  const { descriptor } = (readOnly ? findReader : findCapability)(catalog, capability, major);
  const granted = due.subject.goal.submission.capabilities;
  if (isCommit(due.gate) && !isGranted(capability, { granted })) {
    throw new CountersignError(
      'forbidden',
      `${capability} is not among the Goal's \`capabilities\`.`,
    );
  }
  const stands = standingEffects(story).some(
    (effect) => effect.gate === undoes?.gate && effect.index === undoes.index,
  );
  if (undoes && !stands) throw new CountersignError('refused', 'It has been taken back already.');
  if (index === 0) await requireSameState(catalog, due);
  await requireUnsuspended(catalog, due.plan.steps.slice(index));
  return resolved(story, due, descriptor);
}

/** All of them, so that a plan that cannot end does not begin. */
async function requireUnsuspended(catalog: Catalog, steps: Step[]): Promise<void> {
  const suspended = await catalog.suspended();
  const id = steps.find(({ capability }) => suspended.includes(capability))?.capability;
  if (!id) return;
  const message = `${id} has changed since its pack was applied, and is suspended until an admin accepts that.`;
  throw new CountersignError('refused', message);
}

async function requireSameState(catalog: Catalog, { plan }: DueStep): Promise<void> {
  if (!plan.revisions) return;
  const now = await catalog.revisions(plan.steps.map(({ capability }) => capability));
  for (const [pack, revision] of Object.entries(plan.revisions)) {
    if (now[pack] === revision) continue;
    const message = `The state of the pack "${pack}" has changed since the plan was checked, so nothing was done. It must be planned again.`;
    throw new CountersignError('conflict', message);
  }
}

function resolved(story: Story, { intent, gate }: DueStep, descriptor: Descriptor): Step {
  const { step } = intent;
  // In any other plan, and in an undo's input, what looks like a reference is only data.
  if (!isCommit(gate) || step.undo || referencesIn(step.input).length === 0) return step;
  const outputs = effectsIn(story)
    .filter((effect) => effect.gate === gate.id)
    .flatMap(({ step: { id }, output }) => (id ? [[id, output] as const] : []));
  const input = resolveReferences(step.input, Object.fromEntries(outputs));
  const problems = checkInput(descriptor, input).map(({ message }) => message);
  if (problems.length === 0) return { ...step, input };
  throw new CountersignError(
    'invalid',
    `What earlier steps gave does not fit. ${problems.join(' ')}`,
  );
}
