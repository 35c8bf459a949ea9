import type { Purpose } from '@countersign/workflows/effect/activities';
import type { Plan, Step } from '@countersign/workflows/protocol/effect';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import {
  artifactIn,
  frozenIn,
  type Story,
  standingEffects,
} from '@countersign/workflows/rules/story';
import { putObject } from '../ledger/blobs';
import { readStory } from '../ledger/chain';
import type { Subject } from '../packs/capability';
import type { Dependencies } from '../service/dependencies';
import { adoptionOf, findCapability } from './adoption';

/** Asks each capability what exactly it would do, and stores that as the plan to be signed for. */
export async function planEffect(
  { db, catalog }: Pick<Dependencies, 'db' | 'catalog'>,
  { goalId, purpose }: { goalId: string; purpose: Purpose },
): Promise<{ plan: Digest; steps: number }> {
  const story = await readStory(db, goalId, ['goal.frozen', 'artifact.published', 'effect.ended']);
  const standing = standingEffects(story);
  const artifact = purpose.kind === 'adopt' ? purpose.artifact : (standing[0]?.artifact ?? '');
  const subject = subjectIn(story, artifact);
  const wanted =
    purpose.kind === 'adopt'
      ? adoptionOf(catalog, subject.goal, subject.artifact)
      : standing.map(({ step }) => ({
          capability: findCapability(catalog, step.capability, step.major),
          input: step.input,
        }));

  const steps: Step[] = [];
  for (const { capability, input } of wanted) {
    steps.push(await capability.plan(input, purpose.kind === 'revert', subject));
  }
  const plan: Plan = { version: 1, artifact, steps };
  return { plan: await putObject(db, plan), steps: steps.length };
}

export function subjectIn(story: Story, digest: Digest): Subject {
  const artifact = artifactIn(story, digest);
  if (!artifact) throw new Error(`The Goal has no Artifact ${digest}`);
  return { goal: frozenIn(story).content, artifact };
}
