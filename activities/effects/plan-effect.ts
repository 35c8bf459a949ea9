import type { Purpose } from '@countersign/workflows/effect/activities';
import type { Plan, Step } from '@countersign/workflows/protocol/effect';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { OTHER_ADOPTION } from '@countersign/workflows/rules/gate-wording';
import {
  artifactIn,
  frozenIn,
  type Story,
  standingEffects,
} from '@countersign/workflows/rules/story';
import { recordSetback } from '../goals/record-setback';
import { putObject } from '../ledger/blobs';
import { readStory } from '../ledger/chain';
import type { Catalog, Subject } from '../packs/capability';
import type { Dependencies } from '../service/dependencies';
import { adoptionOf, findCapability } from './adoption';

type Needs = Pick<Dependencies, 'db' | 'catalogs' | 'secrets'>;

/** Asks each capability what exactly it would do, and stores that as the plan to be signed for. */
export async function planEffect(
  dependencies: Needs,
  { goalId, purpose }: { goalId: string; purpose: Purpose },
): Promise<{ plan: Digest; steps: number }> {
  const { db, catalogs } = dependencies;
  const story = await readStory(db, goalId, ['goal.frozen', 'artifact.published', 'effect.ended']);
  const standing = standingEffects(story);
  const artifact = purpose.kind === 'adopt' ? purpose.artifact : (standing[0]?.artifact ?? '');
  const subject = subjectIn(story, artifact);
  const catalog = await catalogs.open(subject.goal);
  const undoing = standing.map(({ step }) => ({
    capability: findCapability(catalog, step.capability, step.major),
    input: step.input,
  }));
  const steps =
    purpose.kind === 'adopt'
      ? await planAdoption(dependencies, catalog, subject)
      : await planSteps(undoing, true, subject);
  const plan: Plan = { version: 1, artifact, steps };
  return { plan: await putObject(db, plan), steps: steps.length };
}

/** If the target moved while the agent worked, the gate offers the default adoption, and says why. */
async function planAdoption(
  { db, secrets }: Needs,
  catalog: Catalog,
  subject: Subject,
): Promise<Step[]> {
  const { goal, artifact } = subject;
  try {
    return await planSteps(adoptionOf(catalog, goal, artifact), false, subject);
  } catch (error) {
    const refused = error instanceof CountersignError && error.code !== 'unavailable';
    if (!refused || !goal.submission.adopt) throw error;
    const plain = { ...goal, submission: { ...goal.submission, adopt: undefined } };
    const steps = await planSteps(adoptionOf(catalog, plain, artifact), false, subject);
    await recordSetback(db, goal.id, `${OTHER_ADOPTION} ${secrets.scrub(error.message)}`);
    return steps;
  }
}

async function planSteps(
  wanted: ReturnType<typeof adoptionOf>,
  undo: boolean,
  subject: Subject,
): Promise<Step[]> {
  const steps: Step[] = [];
  for (const { capability, input } of wanted)
    steps.push(await capability.plan(input, undo, subject));
  return steps;
}

export function subjectIn(story: Story, digest: Digest): Subject {
  const artifact = artifactIn(story, digest);
  if (!artifact) throw new Error(`The Goal has no Artifact ${digest}`);
  return { goal: frozenIn(story).content, artifact };
}
