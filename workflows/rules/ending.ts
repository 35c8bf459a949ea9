import { type Effect, SEND } from '../protocol/effect';
import type { Decision } from '../protocol/gate';
import type { Ending } from '../protocol/goal';
import { excerpt } from './checks';
import { type Commit, commitsIn, isCommit, wasReverted } from './commits';
import { describeEffect, describeRefusal, progressOf } from './progress';
import { isSend } from './sends';
import {
  decisionOn,
  effectsIn,
  eventsOf,
  gatesIn,
  landed,
  latestRun,
  type Story,
  standingEffects,
} from './story';
import { listed, plural } from './wording';

const MOST_STEPS_TOLD = 2;

/**
 * How the latest run ended. What happened in the world, or a rejection, outranks a stop that came
 * too late. A stop outranks whatever the workflow was in the middle of, which is `proposed`.
 */
export function endingOf(story: Story, stop: string | null, proposed: Ending | null): Ending {
  const run = latestRun(story);
  const ending = afterOwnPlan(story, run) ?? withNothingAdopted(run, stop, proposed);
  const commits = commitsIn(run);
  const left = commits.flatMap(({ standing, writes }) => [
    ...standing.toReversed(),
    ...writes.filter(({ status }) => status === 'unknown'),
  ]);
  if (left.length === 0)
    return ending.outcome === 'unchanged' ? afterNothing(commits, ending) : ending;

  const told = describeAll(left);
  const onlyActed = proposed?.outcome === 'unchanged';
  if (!onlyActed && ending.outcome !== 'adopted') {
    return { outcome: 'partial', reason: `${ending.reason} Before that: ${told}` };
  }
  // With no adoption after it, the last plan was the agent's last word on what the Goal needs.
  const last = ending.outcome === 'adopted' ? undefined : commits.at(-1);
  const unfinished = commits.find(
    (commit) =>
      commit.progress.state !== 'done' &&
      (commit === last || left.some(({ gate }) => gate === commit.id)),
  );
  const reason = [!onlyActed && ending.reason, told, whyUnfinished(unfinished ?? commits.at(-1))];
  return { outcome: unfinished ? 'partial' : 'adopted', reason: reason.filter(Boolean).join(' ') };
}

/** What came of the adoption or the revert; `null` if none was tried. */
function afterOwnPlan(story: Story, run: Story): Ending | null {
  const gate = gatesIn(run).findLast(
    (each) => 'plan' in each.request && !isCommit(each) && !isSend(each),
  );
  if (!gate || !('plan' in gate.request)) return null;
  const { kind, plan } = gate.request;
  const progress = progressOf(run, gate.id, plan);
  const effects = effectsIn(run).filter((effect) => effect.gate === gate.id);
  const denial = progress.state === 'stopped' && !progress.effect ? progress.reason : null;
  const reason = [...effects.map(describeEffect), denial].filter(Boolean).join(' ');
  if (progress.state === 'done') {
    return kind === 'adopt' ? { outcome: 'adopted', reason } : afterRevert(story, reason);
  }
  if (effects.some(({ status }) => status !== 'failed')) {
    const count = `${effects.filter(landed).length} of ${plan.steps.length}`;
    return { outcome: 'partial', reason: `${count} steps are known to have landed. ${reason}` };
  }
  if (progress.state !== 'stopped') return null;
  if (denial) return { outcome: 'rejected', reason };
  const rescue = ` This Goal has ended, and its change is kept. To apply it yourself: countersign goal diff ${run[0]?.link.chain} | git apply`;
  return { outcome: 'failed', reason: kind === 'adopt' ? reason + rescue : reason };
}

function afterRevert(story: Story, reason: string): Ending {
  const doubtful = effectsIn(story).filter(
    ({ status, step }) => status === 'unknown' && !step.undo && step.capability !== SEND,
  );
  const left = [...standingEffects(story), ...doubtful].map(({ step }) => step.action);
  if (left.length === 0) return { outcome: 'reverted', reason };
  return { outcome: 'partial', reason: `${reason} This could not be undone: ${listed(left)}.` };
}

function withNothingAdopted(run: Story, stop: string | null, proposed: Ending | null): Ending {
  // An agent is told how the gates of its own plans closed, and they do not end the Goal.
  const gate = gatesIn(run).findLast(
    (each) => each.request.kind !== 'unknown' && !isCommit(each) && !isSend(each),
  );
  const decision = gate && decisionOn(run, gate.id);
  if (decision?.status === 'rejected') return afterGate(decision);
  if (stop === 'expired') return { outcome: 'expired', reason: 'The deadline passed.' };
  if (stop === 'cancelled') {
    const { by, replacedIn } = eventsOf(run, 'cancel.requested').at(-1)?.content ?? {};
    const reason = replacedIn
      ? `A newer run of the Playbook "${replacedIn}" replaced it.`
      : `${by?.name ?? 'Someone'} cancelled it.`;
    return { outcome: 'cancelled', reason };
  }
  if (proposed) return proposed;
  return decision ? afterGate(decision) : { outcome: 'failed', reason: 'Nothing was decided.' };
}

function afterGate(decision: Decision): Ending {
  const { status } = decision;
  const outcome = status === 'rejected' || status === 'expired' ? status : 'failed';
  return { outcome, reason: describeRefusal(decision) };
}

/** No file changed and no action stands. That is `unchanged` only if no plan was turned away. */
function afterNothing(commits: Commit[], unchanged: Ending): Ending {
  const progress = commits.findLast((commit) => commit.progress.state !== 'done')?.progress;
  if (progress?.state === 'declined') return afterGate(progress.decision);
  if (progress?.state === 'stopped') {
    return { outcome: progress.effect ? 'failed' : 'rejected', reason: progress.reason };
  }
  if (!commits.some(wasReverted)) return unchanged;
  return { outcome: 'unchanged', reason: 'No file changed, and every action was taken back.' };
}

function whyUnfinished(commit: Commit | undefined): string | null {
  if (!commit || commit.progress.state === 'done') return null;
  const { progress } = commit;
  if (progress.state === 'declined') return describeRefusal(progress.decision);
  if (progress.state !== 'stopped') return 'A plan was left unfinished.';
  // One of unknown outcome is told among those that stand.
  return progress.effect?.status === 'unknown' ? null : progress.reason;
}

function describeAction(effect: Effect): string {
  const { status, step, detail, attestedBy } = effect;
  if (status === 'confirmed') return `Done: ${step.consequence}`;
  if (status !== 'acknowledged' || attestedBy) return describeEffect(effect);
  return `Accepted, and not confirmed: ${step.consequence} ${excerpt(detail, 300)}`;
}

function describeAll(effects: Effect[]): string {
  const done = effects.filter(landed);
  if (effects.length <= MOST_STEPS_TOLD || done.length === 0) {
    return effects.map(describeAction).join(' ');
  }
  const doubtful = effects.filter((effect) => !landed(effect));
  return [summaryOf(done), ...doubtful.map(describeEffect)].join(' ');
}

/** The Receipt lists each step. */
function summaryOf(done: Effect[]): string {
  const plans = new Set(done.map(({ gate }) => gate)).size;
  const used = done.map(({ step }) => step.capability);
  const counts = [...new Set(used)].map((capability) => {
    const times = used.filter((each) => each === capability).length;
    return times > 1 ? `${capability} ×${times}` : capability;
  });
  const unconfirmed = done.filter(({ status }) => status === 'acknowledged').length;
  const doubt =
    unconfirmed === 0
      ? ''
      : ` ${unconfirmed} ${unconfirmed === 1 ? 'was' : 'were'} only acknowledged, and not confirmed.`;
  return `${plural(done.length, 'step')} of ${plural(plans, 'plan')} landed: ${listed(counts, 5)}.${doubt}`;
}
