import type { Plan } from '@countersign/workflows/protocol/effect';
import { type Commit, isPending, wasReverted } from '@countersign/workflows/rules/commits';
import { eventsOf, landed, type Story } from '@countersign/workflows/rules/story';
import { digestOf } from '../ledger/digest';

/**
 * The earlier commit whose result answers this plan, if committing it is only a repeat. `own` holds
 * the ids of those that this attempt has committed or repeated.
 */
export function repeatedCommit(
  story: Story,
  commits: Commit[],
  own: Set<string>,
  plan: Plan,
): Commit | undefined {
  const wanted = meaningOf(plan);
  const twins = commits.filter((commit) => meaningOf(commit.plan) === wanted);
  // An attempt that ends with no answer is done over, and its successor retraces its commits.
  const answered = eventsOf(story, 'turn.ended').findLast(({ content }) => content.answer);
  const retraced = twins.find(
    ({ id, turn }) => turn > (answered?.content.number ?? 0) && !own.has(id),
  );
  if (retraced) return retraced;

  const twin = twins.at(-1);
  if (!twin || isPending(twin)) return twin;
  if (wasReverted(twin)) return undefined;
  if (twin.progress.state !== 'done') return mayTryAgain(twin, plan) ? undefined : twin;
  const isLatest = twin === commits.at(-1) || twin === commits.findLast(({ id }) => own.has(id));
  return isLatest ? twin : undefined;
}

/** Its wording, its previews and its revisions differ once it has run, and are no part of this. */
function meaningOf({ steps }: Plan): string {
  return digestOf(
    steps.map(({ capability, major, undoes = null, input }) => ({
      capability,
      major,
      undoes,
      input,
    })),
  );
}

/**
 * A plan that failed with nothing done is another plan once it is checked against another state.
 * An undo may be tried again as it is, since the agent has no way to vary it.
 */
function mayTryAgain({ progress, writes, plan: before }: Commit, plan: Plan): boolean {
  const failed = progress.state === 'stopped' && progress.effect?.status === 'failed';
  const moved = digestOf(before.revisions ?? {}) !== digestOf(plan.revisions ?? {});
  return failed && (moved || plan.steps.some(({ undo }) => undo)) && !writes.some(landed);
}
