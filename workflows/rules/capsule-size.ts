import type { Capsule } from '../protocol/capsule';
import type { CommitResult } from '../protocol/effect';
import { limits } from '../protocol/limits';
import { excerpt } from './checks';
import { boundedOutput, bytesOf } from './output';
import { plural } from './wording';

const SHORT_OUTPUT_BYTES = 200;
const SHORTEST_DIFF = 500;
const SHORTEST_TEXT = 60;

/** Drops the least useful parts until the rest fits, and says so. The Goal itself is never cut. */
export function fitted(whole: Capsule): Capsule {
  const shown = withLessOfOthersWork(whole);
  return tooBig(shown) ? withLessHistory(shown) : shown;
}

export function shortened(result: CommitResult, outputBytes: number): CommitResult {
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

function tooBig(capsule: Capsule): boolean {
  return bytesOf({ ...capsule, goal: null }) > limits.capsuleBytes;
}

/** Others' work may take three quarters of the room. Each Proposal is cut alike, and none is dropped. */
function withLessOfOthersWork(whole: Capsule): Capsule {
  const room = limits.capsuleBytes * 0.75;
  const overflows = ({ proposals = [], handoffs = [], change }: Capsule): boolean =>
    bytesOf({ proposals, handoffs, change: change ?? null }) > room;
  let lessDiff = whole;
  for (let most = room; overflows(lessDiff) && most >= SHORTEST_DIFF; most *= 0.75) {
    lessDiff = withDiffsOf(whole, Math.floor(most));
  }
  let lessText = lessDiff;
  for (let most = 8000; overflows(lessText) && most >= SHORTEST_TEXT; most /= 2) {
    lessText = withTextsOf(lessDiff, Math.floor(most));
  }
  return lessText;
}

function withDiffsOf(whole: Capsule, characters: number): Capsule {
  const { proposals, change } = whole;
  const diffs = [change, ...(proposals ?? []).map(({ trial }) => trial)];
  const long = diffs.filter((shown) => (shown?.diff.length ?? 0) > characters).length;
  if (long === 0) return whole;
  const start = <Shown extends { diff: string }>(shown: Shown): Shown => ({
    ...shown,
    diff: shown.diff.slice(0, characters).toWellFormed(),
  });
  return {
    ...whole,
    ...(change && { change: start(change) }),
    ...(proposals && {
      proposals: proposals.map((each) => ({ ...each, trial: each.trial && start(each.trial) })),
    }),
    cut: [...whole.cut, `all but the first ${characters} characters of ${plural(long, 'diff')}`],
  };
}

function withTextsOf(whole: Capsule, characters: number): Capsule {
  const items = Math.max(Math.floor(characters / 100), 1);
  const text = (long: string): string => excerpt(long, characters);
  const texts = (list: string[]): string[] => list.slice(0, items).map(text);
  const proposals = whole.proposals?.map((each) => ({
    ...each,
    approach: text(each.approach),
    assumptions: texts(each.assumptions),
    risks: texts(each.risks),
    needs: texts(each.needs),
    artifacts: texts(each.artifacts),
    evidencePlan: texts(each.evidencePlan),
    challenges: each.challenges
      .slice(0, items)
      .map(({ kind, about, claim }) => ({ kind, about: text(about), claim: text(claim) })),
  }));
  const handoffs = whole.handoffs?.map(({ role, summary, citations }) => ({
    role,
    summary: text(summary),
    citations: texts(citations),
  }));
  const note = `in Proposals and Handoffs, each text past ${characters} characters and each list past ${plural(items, 'item')}`;
  return {
    ...whole,
    ...(proposals && { proposals }),
    ...(handoffs && { handoffs }),
    cut: [...whole.cut, note],
  };
}

function withLessHistory(whole: Capsule): Capsule {
  const capsule = { ...whole };
  const over = (): boolean => tooBig(capsule);
  const cut = [...whole.cut];

  if (capsule.attachments.some((file) => file.text !== undefined)) {
    capsule.attachments = capsule.attachments.map(({ name, path }) => ({ name, path }));
    cut.push('the text of the attachments: read them at their paths');
  }
  while (over() && capsule.changedPaths.length > 20) {
    capsule.changedPaths = capsule.changedPaths.slice(0, capsule.changedPaths.length / 2);
  }
  if (over() && capsule.commits.length > 0) {
    capsule.commits = capsule.commits.map((result) => shortened(result, SHORT_OUTPUT_BYTES));
  }
  while (over() && capsule.commits.length > 10) capsule.commits = capsule.commits.slice(1);
  while (over() && capsule.progress.length > 1) capsule.progress = capsule.progress.slice(1);
  while (over() && capsule.failures.length > 1) capsule.failures = capsule.failures.slice(0, -1);
  while (over() && capsule.comments.length > 1) capsule.comments = capsule.comments.slice(1);
  while (over() && capsule.commits.length > 1) capsule.commits = capsule.commits.slice(1);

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
