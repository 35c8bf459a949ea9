import type { Spend } from '../protocol/budget';
import type { Change, GateRequest, Verb } from '../protocol/gate';
import type { GateView } from '../protocol/views';
import { failureOf } from './checks';
import { commitsIn, isPending } from './commits';
import { MOST_RAISES_BY_RULE } from './raises';
import { selectHeadline, selectWarnings } from './selection-wording';
import {
  artifactIn,
  eventsOf,
  evidenceAbout,
  type Story,
  standingEffects,
  submittedIn,
  verificationOf,
  workAfter,
} from './story';
import { needsComment, verbsOf } from './tally';
import { summaryOf } from './watch/suggestion-wording';
import { formatLimit, listed, plural } from './wording';

// What a gate says to the person who must decide it. None of it is the agent's prose but a question.

export const OTHER_ADOPTION =
  'The adoption that the Goal names is not possible now, so the default is offered.';

export const ASKED_ANYWAY = `A rule allows this, but no rule decides about a wider budget, or raises a Goal's more than ${MOST_RAISES_BY_RULE} times.`;

const MAY_LAND_LATE =
  'A slow request may still land. If it does and you have it sent once more, it happens twice.';

export const STRANDED =
  'Too few people are left who could approve this. An admin can add an approver, or override it.';

/** `Update the agent "a", delete the policy "b"`. */
export function describeChanges(changes: Change[]): string {
  const verbs = { created: 'create', updated: 'update', deleted: 'delete', unchanged: 'keep' };
  const text = listed(
    changes.map(({ change, kind, name }) => `${verbs[change]} the ${kind} "${name}"`),
  );
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function headlineOf(request: GateRequest): string {
  switch (request.kind) {
    case 'adopt':
    case 'action':
      return request.plan.steps.map((step) => step.consequence).join(' ');
    case 'select':
      return selectHeadline(request);
    case 'unknown':
      return `Did the step to ${request.step.action} happen? ${request.detail}`;
    case 'question':
      return request.question;
    case 'submit':
      return 'Start the Goal. No setup and no agent has run yet.';
    case 'change':
      if (request.suggestion)
        return `${request.suggestion.title}. ${summaryOf(request.suggestion)}`;
      return `${describeChanges(request.changes)}, in the project "${request.project}".`;
    case 'budget': {
      const { from, to, dimension, scope, text } = request;
      if (scope !== undefined) {
        return `${text ?? ''} Approving tries again from the work so far and raises no budget, so do it once that one has renewed or an admin has raised it.`.trim();
      }
      return `Raise the budget from ${formatLimit(from, dimension)} to ${formatLimit(to, dimension)}, and go on from the work so far.`;
    }
  }
}

export function choicesOf(request: GateRequest): GateView['choices'] {
  return verbsOf[request.kind].map((verb) => ({
    verb,
    label: labelOf(request, verb),
    needsComment: needsComment(verb),
  }));
}

function labelOf(request: GateRequest, verb: Verb): string {
  if (request.kind === 'select') {
    if (verb === 'approve') return 'Select and sign the Contract';
    return verb === 'revise' ? 'Ask for new Proposals' : 'Reject all and end the Goal';
  }
  if (verb === 'revise') return 'Ask for changes';
  if (verb === 'answer') return 'Send the answer';
  if (request.kind === 'unknown') {
    return verb === 'reject' ? 'Leave it unknown and stop the plan' : 'Say what happened';
  }
  if (verb === 'reject') {
    if (request.kind === 'action' && request.plan.send) return 'Reject and send nothing';
    const endsGoal = request.kind !== 'action' && request.kind !== 'change';
    return endsGoal ? 'Reject and end the Goal' : 'Reject and change nothing';
  }
  if (request.kind === 'submit') return 'Approve and start the Goal';
  if (request.kind === 'change') {
    const startsGoal = request.suggestion?.remedy.kind === 'tool';
    return startsGoal ? 'Approve and start the Goal' : 'Approve and apply the change';
  }
  if (request.kind === 'budget' && request.scope !== undefined) return 'Approve and try again';
  if (request.kind === 'budget') {
    return `Approve and raise to ${formatLimit(request.to, request.dimension)}`;
  }
  const actions = 'plan' in request ? request.plan.steps.map((step) => step.action) : [];
  return actions.length > 2
    ? `Approve and take ${actions.length} steps`
    : `Approve and ${actions.join(', then ')}`;
}

/** Reasons to trust the green marks less than they look. */
export function warningsOf(request: GateRequest, story: Story, spent: Spend): string[] {
  if (request.kind === 'select') return selectWarnings(request);
  if (request.kind === 'budget') return budgetWarnings(request, story);
  if (request.kind === 'action') return actionWarnings(request, story);
  if (request.kind === 'unknown') return [MAY_LAND_LATE];
  if (request.kind !== 'adopt') return [];
  const dirty = submittedIn(story).content.submission.dirty?.paths ?? [];
  const { checks, editedTests, plan, replanned } = request;
  const unconfined = eventsOf(story, 'turn.ended')
    .filter(({ content }) => content.sandbox === 'none')
    .map(({ content }) => content.agent);
  const rewritten = verificationOf(story, plan.artifact)?.rewritten ?? [];
  const sinceVerified = story.slice(story.findLastIndex(({ type }) => type === 'tree.verified'));
  const warnings = [
    ...reviewWarnings(request),
    replanned &&
      `The target moved after the last approval, so nothing was done and this is a new plan. ${replanned.reason}`,
    eventsOf(sinceVerified, 'fault.recorded').find(({ content }) =>
      content.message.startsWith(OTHER_ADOPTION),
    )?.content.message,
    checks.length === 0 && 'Unverified: this Goal has no checks, so nothing was rerun.',
    checks.length > 0 &&
      checks.every((check) => check.before === 'passed') &&
      'The checks passed before the change too, so they do not show that it works.',
    editedTests.length > 0 && `It edits tests, or what a check runs: ${listed(editedTests)}.`,
    rewritten.length > 0 &&
      `Setup or a check rewrote ${listed(rewritten)}, so the checks saw files other than those that would land.`,
    dirty.length > 0 &&
      plan.steps.some((step) => step.capability === 'git.branch') &&
      `The branch also gets uncommitted changes that the diff does not show: ${listed(dirty, 10)}.`,
    !replanned &&
      isAsBefore(plan.artifact, story) &&
      'The files are the same as at the gate before this one.',
    unconfined.length > 0 && `${listed([...new Set(unconfined)])} ran with no sandbox.`,
    evidenceAbout(story, plan.artifact).some((evidence) => evidence.run?.sandbox === 'none') &&
      'The checks ran with no sandbox.',
    artifactIn(story, plan.artifact)?.diffCut &&
      'The diff is too long to show whole. The list of files is complete.',
    spent.unmetered &&
      "An agent is remote or used its owner's subscription, so its cost is unmetered.",
  ];
  return warnings.filter((warning) => typeof warning === 'string');
}

function reviewWarnings({
  review,
  dissent = [],
}: Extract<GateRequest, { kind: 'adopt' }>): string[] {
  const challenges = dissent.filter(({ from }) => from === 'challenge');
  const warnings = [
    review?.verdict === 'fail' && `The reviewer, ${review.reviewer}, failed this change.`,
    review?.verdict === 'none' &&
      `Unreviewed: the reviewer, ${review.reviewer}, gave no review of this change.`,
    challenges.length > 0 &&
      `Nothing has settled ${plural(challenges.length, 'Challenge')} to the selected Proposal.`,
  ];
  return warnings.filter((warning) => typeof warning === 'string');
}

function actionWarnings(
  { commit, plan }: Extract<GateRequest, { kind: 'action' }>,
  story: Story,
): string[] {
  if (plan.send) {
    return ["What is sent cannot be taken back, and the remote agent's cost is unmetered."];
  }
  if (!commit) {
    const lasting = standingEffects(story).filter(({ step }) => !step.reversible);
    const actions = listed(lasting.map(({ step }) => step.action));
    return lasting.length > 0 ? [`This stays, since it cannot be undone: ${actions}.`] : [];
  }
  const ahead = commitsIn(story)
    .slice(0, commit.number - 1)
    .filter(isPending);
  const gates = listed(ahead.map(({ id }) => id));
  return ahead.length > 0
    ? [`Plans run in the order of their commits, so it waits for ${gates}.`]
    : [];
}

function budgetWarnings(
  { dimension, turn }: Extract<GateRequest, { kind: 'budget' }>,
  story: Story,
): string[] {
  const work = workAfter(story, turn);
  const verification = work && verificationOf(story, work);
  const failure = verification && failureOf(verification);
  const warnings = [
    (dimension === 'usd' || dimension === 'tokens') &&
      'What is left cannot pay for the worst case of the next model call, which is reserved first.',
    failure && `On the work so far, ${failure}.`,
    work && !verification && 'The work so far has not been verified.',
  ];
  return warnings.filter((warning) => typeof warning === 'string');
}

/** Whether a request to revise came back with the very same tree. */
function isAsBefore(artifact: string | null, story: Story): boolean {
  const offered = eventsOf(story, 'gate.opened').flatMap(({ content: { request } }) =>
    request.kind === 'adopt' ? [request.plan.artifact] : [],
  );
  const earlier = artifactIn(story, offered[offered.indexOf(artifact) - 1] ?? null);
  return earlier !== null && earlier.tree === artifactIn(story, artifact)?.tree;
}
