import type { Purpose } from '@countersign/workflows/effect/activities';
import type { Artifact } from '@countersign/workflows/protocol/artifact';
import type { Step } from '@countersign/workflows/protocol/effect';
import type { Goal } from '@countersign/workflows/protocol/goal';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { OTHER_ADOPTION } from '@countersign/workflows/rules/gate-wording';
import { artifactIn, frozenIn, standingEffects } from '@countersign/workflows/rules/story';
import { recordSetback } from '../goals/record-setback';
import { putObject } from '../ledger/blobs';
import { readStory } from '../ledger/chain';
import type { Catalog } from '../packs/capability';
import { withCatalog } from '../packs/catalog';
import type { Dependencies } from '../service/dependencies';
import { adoptionOf } from './adoption';
import { planOf, planToTakeBack } from './plan-undo';
import { refusalIn } from './send-step';

type Needs = Pick<Dependencies, 'db' | 'catalogs' | 'secrets'>;

/** Asks each capability what exactly it would do, and stores that as the plan to be signed for. */
export async function planEffect(
  dependencies: Needs,
  { goalId, purpose }: { goalId: string; purpose: Purpose },
): Promise<Digest> {
  const { db, catalogs } = dependencies;
  const story = await readStory(db, goalId);
  const goal = frozenIn(story).content;
  const plan = await withCatalog(catalogs, goal, async (catalog) => {
    if (purpose.kind === 'revert') {
      const reversible = standingEffects(story).filter(({ step }) => step.reversible);
      return planToTakeBack(catalog, story, reversible);
    }
    const artifact = artifactIn(story, purpose.artifact);
    if (!artifact) throw new Error(`The Goal has no Artifact ${purpose.artifact}`);
    const steps = await planAdoption(dependencies, catalog, { goal, artifact });
    return planOf(catalog, purpose.artifact, steps);
  });
  return putObject(db, plan);
}

/** If the target moved while the agent worked, the gate offers the default adoption, and says why. */
async function planAdoption(
  { db, secrets }: Needs,
  catalog: Catalog,
  subject: { goal: Goal; artifact: Artifact },
): Promise<Step[]> {
  const { goal, artifact } = subject;
  const planFor = async (wording: Goal): Promise<Step[]> => {
    const steps: Step[] = [];
    for (const { capability, input } of adoptionOf(catalog, wording, artifact)) {
      steps.push(await capability.plan(input, false, subject));
    }
    return steps;
  };
  try {
    return await planFor(goal);
  } catch (error) {
    const { message } = refusalIn(error);
    if (!goal.submission.adopt) throw error;
    const steps = await planFor({ ...goal, submission: { ...goal.submission, adopt: undefined } });
    await recordSetback(db, goal.id, `${OTHER_ADOPTION} ${secrets.scrub(message)}`);
    return steps;
  }
}
