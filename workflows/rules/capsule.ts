import type { Capsule } from '../protocol/capsule';
import type { CommitResult } from '../protocol/effect';
import type { Goal } from '../protocol/goal';
import { limits } from '../protocol/limits';
import type { Digest } from '../protocol/primitives';
import type { Turn } from '../protocol/turn';
import { checkName, excerpt } from './checks';
import { commitsIn, isCommit, resultOf } from './commits';
import { grantOf } from './contract';
import { boundedOutput, bytesOf } from './output';
import { artifactIn, eventsOf, gatesIn, type Story, verificationOf } from './story';
import { plural } from './wording';

const MOST_OUTPUT_BYTES = 4096;
const SHORT_OUTPUT_BYTES = 200;

export interface Occasion {
  turn: number;
  /** The work that the turn starts from. */
  artifact: Digest | null;
  budgetLeft: Capsule['budgetLeft'];
  attachments: Capsule['attachments'];
  /** Why setup fails on that work, if it does. */
  setupFailure: string | null;
}

/** What one turn is told. It comes from this Goal's own story, and from nothing else. */
export function capsuleFor(goal: Goal, story: Story, occasion: Occasion): Capsule {
  const { title, brief, constraints, domain, risk, done } = goal.submission;
  const turns = eventsOf(story, 'turn.ended').map(({ content }) => content);
  const checks = done.checks.map((check) => ({
    name: checkName(check),
    run: check.run,
    ...(check.expect === undefined ? {} : { expect: check.expect }),
  }));
  return fitted({
    version: 1,
    goal: { id: goal.id, title, brief, constraints, domain, risk, checks, prefer: done.prefer },
    turn: occasion.turn,
    role: 'writer',
    grant: grantOf(goal),
    budgetLeft: occasion.budgetLeft,
    attachments: occasion.attachments,
    changedPaths: artifactIn(story, occasion.artifact)?.files.map((file) => file.path) ?? [],
    progress: turns.map((turn) => ({
      turn: turn.number,
      agent: turn.agent,
      status: turn.status,
      summary: excerpt(whatAgentSaid(turn) ?? '', 1500),
    })),
    failures: failuresOf(story, turns.at(-1), occasion),
    comments: commentsOf(story),
    commits: commitsOf(story),
    cut: [],
  });
}

/** What the agent said, whatever kind of answer it was. */
export function whatAgentSaid({ answer }: Turn): string | null {
  if (!answer) return null;
  if (answer.kind === 'done') return answer.summary;
  return answer.kind === 'question' ? answer.question : answer.reason;
}

function failuresOf(story: Story, last: Turn | undefined, occasion: Occasion): Capsule['failures'] {
  // Work that a turn left unfinished has not been verified, and what failed before it still counts.
  const latest = eventsOf(story, 'tree.verified').at(-1)?.content;
  const found = (verificationOf(story, occasion.artifact) ?? latest)?.failures ?? [];
  const failures = found.map(({ name, diagnostic }) => ({ name, diagnostic }));
  if (occasion.setupFailure && !failures.some(({ name }) => name === 'setup')) {
    failures.unshift({ name: 'setup', diagnostic: occasion.setupFailure });
  }
  if (last?.problem) {
    const diagnostic = `Its changes were discarded. ${last.problem}`;
    failures.unshift({ name: `turn ${last.number}`, diagnostic });
  }
  return failures;
}

function commitsOf(story: Story): Capsule['commits'] {
  const commits = commitsIn(story);
  return commits.map((commit) => shortened(resultOf(story, commits, commit), MOST_OUTPUT_BYTES));
}

function shortened(result: CommitResult, outputBytes: number): CommitResult {
  return {
    ...result,
    comments: result.comments.map(({ by, text }) => ({ by, text: excerpt(text, 2000) })),
    steps: result.steps.map((step) => ({
      ...step,
      consequence: excerpt(step.consequence, 300),
      detail: excerpt(step.detail, 300),
      output: boundedOutput(step.output, outputBytes),
    })),
  };
}

/** What people said of a commit is told with its result instead. */
function commentsOf(story: Story): Capsule['comments'] {
  const gates = gatesIn(story).filter((gate) => !isCommit(gate) && gate.request.kind !== 'unknown');
  return eventsOf(story, 'gate.decided').flatMap(({ content: decision }) => {
    const request = gates.find((gate) => gate.id === decision.gate)?.request;
    if (!request) return [];
    const asked = request.kind === 'question' ? { question: excerpt(request.question, 2000) } : {};
    return decision.votes
      .filter((vote) => vote.comment !== '')
      .map((vote) => ({ by: vote.by.name, ...asked, text: vote.comment }));
  });
}

/** Drops the least useful parts until the rest fits, and says so. The Goal itself is never cut. */
function fitted(whole: Capsule): Capsule {
  const capsule = { ...whole };
  const tooBig = (): boolean => bytesOf({ ...capsule, goal: null }) > limits.capsuleBytes;
  const cut: string[] = [];

  if (tooBig() && capsule.attachments.some((file) => file.text !== undefined)) {
    capsule.attachments = capsule.attachments.map(({ name, path }) => ({ name, path }));
    cut.push('the text of the attachments: read them at their paths');
  }
  while (tooBig() && capsule.changedPaths.length > 20) {
    capsule.changedPaths = capsule.changedPaths.slice(0, capsule.changedPaths.length / 2);
  }
  if (tooBig() && capsule.commits.length > 0) {
    capsule.commits = capsule.commits.map((result) => shortened(result, SHORT_OUTPUT_BYTES));
  }
  while (tooBig() && capsule.commits.length > 10) capsule.commits = capsule.commits.slice(1);
  while (tooBig() && capsule.progress.length > 1) capsule.progress = capsule.progress.slice(1);
  while (tooBig() && capsule.failures.length > 1) capsule.failures = capsule.failures.slice(0, -1);
  while (tooBig() && capsule.comments.length > 1) capsule.comments = capsule.comments.slice(1);
  while (tooBig() && capsule.commits.length > 1) capsule.commits = capsule.commits.slice(1);

  const nouns = [
    ['changedPaths', 'changed path'],
    ['progress', 'earlier turn'],
    ['failures', 'failure'],
    ['comments', 'older comment'],
    ['commits', 'older commit'],
  ] as const;
  for (const [part, noun] of nouns) {
    const dropped = whole[part].length - capsule[part].length;
    if (dropped > 0) cut.push(plural(dropped, noun));
  }
  return { ...capsule, cut };
}
