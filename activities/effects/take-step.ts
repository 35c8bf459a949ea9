import type { AfterStep, StepInput } from '@countersign/workflows/effect/activities';
import { SEND } from '@countersign/workflows/protocol/effect';
import { isBehindBarrier } from '@countersign/workflows/rules/duty';
import { progressOf } from '@countersign/workflows/rules/progress';
import type { Story } from '@countersign/workflows/rules/story';
import { findGoal } from '../goals/lock-goal';
import { requireRunning } from '../goals/stop-goal';
import { readStory } from '../ledger/chain';
import { remoteAgentIn } from '../packs/a2a/remote-agent';
import type { Catalog } from '../packs/capability';
import { withCatalog } from '../packs/catalog';
import type { Dependencies } from '../service/dependencies';
import { findCapability, findReader } from './adoption';
import { claimStep, type Hold } from './claim-step';
import { approvedPlan, type DueStep, dueStep, type Intent } from './due-step';
import { recheckStep } from './recheck-step';
import { recordStep } from './record-step';
import { failed, type Result, readStep, refusalIn, sendStep, type Try } from './send-step';

type Needs = Pick<Dependencies, 'db' | 'catalogs' | 'secrets' | 'env'>;

// After this many a read fails, and people are asked about a write.
const mostTries = 10;
// A barrier waits for a send that has started, even past its deadline.
const mostTriesBehindBarrier = 3;

/** Check, claim, act, confirm, record. It may be run again after a crash at any point between them. */
export async function takeStep(
  dependencies: Needs,
  input: StepInput,
  {
    signal = new AbortController().signal,
    tries = 1,
  }: { signal?: AbortSignal; tries?: number } = {},
): Promise<AfterStep> {
  const { db } = dependencies;
  const { goalId, gateId } = input;
  const story = await readStory(db, goalId);
  const due = dueStep(story, input);
  if (!due) return whatFollows(story, gateId);
  // Otherwise a cancel would wait for a pack that cannot be reached.
  if (!due.claimed) requireRunning(await findGoal(db, goalId));

  const { subject, plan } = due;
  const isUrgent = plan.send !== undefined && isBehindBarrier(plan.send.duty);
  const isLast = tries >= (isUrgent ? mostTriesBehindBarrier : mostTries);
  const state = await withMeans(dependencies, story, due, async (catalog) => {
    const checked = due.claimed
      ? due.intent.step
      : await recheckStep(catalog, story, due).catch(refusalIn);
    const claim = await claimStep(db, input, checked);
    if (!('intent' in claim)) return claim.state;
    const result =
      claim.state === 'refused'
        ? failed(claim.error)
        : await perform(catalog, claim, { subject, signal, isLast });
    await recordStep(dependencies, goalId, claim.intent, result);
    return 'over';
  });
  return state === 'paused' ? { state } : whatFollows(await readStory(db, goalId), gateId);
}

/** The Goal's catalog, to which only a plan that sends a Capsule adds the step that does so. */
function withMeans<T>(
  needs: Needs,
  story: Story,
  { plan: { send }, subject }: DueStep,
  use: (catalog: Catalog) => Promise<T>,
): Promise<T> {
  return withCatalog(needs.catalogs, subject.goal, async (catalog) => {
    if (!send) return use(catalog);
    const { createSend } = await import('../packs/a2a/send');
    const writer = createSend(needs, remoteAgentIn(story, send.agent));
    return use({ ...catalog, get: (id) => (id === SEND ? writer : undefined) });
  });
}

async function perform(
  catalog: Catalog,
  { state, intent: { step } }: { state: Hold; intent: Intent },
  context: Try,
): Promise<Result> {
  const { capability, major } = step;
  const suspended = state === 'resumed' && (await catalog.suspended()).includes(capability);
  const hold = suspended ? 'withdrawn' : state;
  return step.readOnly
    ? readStep(findReader(catalog, capability, major), hold, step, context)
    : sendStep(findCapability(catalog, capability, major), hold, step, context);
}

function whatFollows(story: Story, gateId: string): AfterStep {
  const { gate, plan } = approvedPlan(story, gateId);
  const progress = progressOf(story, gateId, plan);
  if (progress.state === 'ready') return { state: 'ready', index: progress.index };
  if (progress.state === 'asking') return progress;
  const effect = progress.state === 'stopped' ? progress.effect : null;
  const moved = gate.request.kind === 'adopt' && effect?.targetMoved && effect.index === 0;
  return { state: moved ? 'moved' : 'ended' };
}
