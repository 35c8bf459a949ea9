import type { Descriptor } from '@countersign/workflows/protocol/capability';
import type { Effect, Plan, Step } from '@countersign/workflows/protocol/effect';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { artifactIn, frozenIn, type Story } from '@countersign/workflows/rules/story';
import type { Catalog } from '../packs/capability';
import { findCapability } from './adoption';

/** The plan that takes back these effects, in the order given. */
export async function planToTakeBack(
  catalog: Catalog,
  story: Story,
  effects: Effect[],
): Promise<Plan> {
  const goal = frozenIn(story).content;
  const steps: Step[] = [];
  for (const undoing of effects) {
    const { gate, index, step } = undoing;
    if (!step.reversible) {
      throw new CountersignError('refused', `The step to ${step.action} cannot be undone.`);
    }
    const subject = { goal, artifact: artifactIn(story, undoing.artifact), undoing };
    const capability = findCapability(catalog, step.capability, step.major);
    steps.push({ ...(await capability.plan(step.input, true, subject)), undoes: { gate, index } });
  }
  return planOf(catalog, effects.find(({ artifact }) => artifact)?.artifact ?? null, steps);
}

/** Binds the steps to the present state of their packs. */
export async function planOf(
  catalog: Catalog,
  artifact: Plan['artifact'],
  steps: Step[],
): Promise<Plan> {
  const revisions = await catalog.revisions(steps.map(({ capability }) => capability));
  return {
    version: 1,
    artifact,
    steps: marked(steps, [...catalog.descriptors.values()]),
    ...(Object.keys(revisions).length > 0 && { revisions }),
  };
}

/** Whoever signs must see which steps are destructive, on the descriptor's word alone. */
export function marked(steps: Step[], descriptors: Descriptor[]): Step[] {
  return steps.map((step) => ({
    ...step,
    destructive: descriptors.find(({ id }) => id === step.capability)?.destructive ?? true,
  }));
}
