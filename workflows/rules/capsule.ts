import type { Artifact } from '../protocol/artifact';
import type { Capsule } from '../protocol/capsule';
import type { Grant } from '../protocol/contract';
import type { Duty } from '../protocol/duty';
import type { Goal } from '../protocol/goal';
import type { Digest } from '../protocol/primitives';
import type { Turn } from '../protocol/turn';
import { fitted, shortened } from './capsule-size';
import { checkName, excerpt } from './checks';
import { commitsIn, isCommit, resultOf } from './commits';
import { isBehindBarrier, sameDuty } from './duty';
import { isSend } from './sends';
import { eventsOf, gatesIn, type Story, verificationOf, workAfter } from './story';
import { plural } from './wording';

const MOST_OUTPUT_BYTES = 4096;

const roles = {
  write: 'writer',
  review: 'reviewer',
  propose: 'proposer',
  trial: 'proposer',
  challenge: 'challenger',
  bid: 'bidder',
} as const;

export interface Occasion {
  turn: number;
  duty: Duty;
  /** The work that the turn starts from. */
  artifact: (Pick<Artifact, 'files'> & { digest: Digest }) | null;
  grant: Grant;
  budgetLeft: Capsule['budgetLeft'];
  attachments: Capsule['attachments'];
  /** Why setup fails on that work, if it does. */
  setupFailure: string | null;
  badAnswer?: string;
}

/**
 * What one turn is told. `story` is the part of this Goal's own story that the turn may know.
 * `forDuty` replaces what that gives, except that its `failures` are added.
 */
export function capsuleFor(
  goal: Goal,
  story: Story,
  occasion: Occasion,
  forDuty: Partial<Capsule> = {},
): Capsule {
  const { duty, badAnswer } = occasion;
  const { title, brief, constraints, domain, risk, done } = goal.submission;
  const ended = eventsOf(story, 'turn.ended').map(({ content }) => content);
  const turns = ended.filter((turn) => isProgressFor(duty, turn));
  const checks = done.checks.map((check) => ({
    name: checkName(check),
    run: check.run,
    ...(check.expect === undefined ? {} : { expect: check.expect }),
  }));
  return fitted({
    version: 1,
    goal: { id: goal.id, title, brief, constraints, domain, risk, checks, prefer: done.prefer },
    // All proposers are told the same, down to the number.
    turn: duty.kind === 'propose' ? duty.round : occasion.turn,
    role: duty.kind === 'assist' ? duty.role : roles[duty.kind],
    grant: occasion.grant,
    budgetLeft: occasion.budgetLeft,
    attachments: occasion.attachments,
    changedPaths: occasion.artifact?.files.map((file) => file.path) ?? [],
    progress: turns.map((turn) => ({
      turn: turn.number,
      agent: turn.agent,
      status: turn.status,
      summary: excerpt(whatAgentSaid(turn) ?? '', 1500),
    })),
    comments: commentsOf(story),
    commits: commitsOf(story),
    cut: [],
    ...forDuty,
    failures: [...(forDuty.failures ?? []), ...failuresOf(story, turns, occasion)],
    ...(badAnswer === undefined ? {} : { badAnswer }),
  });
}

/** What the agent said, whatever kind of answer it was. */
export function whatAgentSaid({ answer }: Pick<Turn, 'answer'>): string | null {
  if (!answer) return null;
  switch (answer.kind) {
    case 'done':
      return answer.summary;
    case 'proposal':
      return answer.approach;
    case 'challenges':
      return `It raised ${plural(answer.challenges.length, 'Challenge')}.`;
    case 'claims':
      return `It claimed ${answer.claims.map(({ role }) => role).join(', ') || 'no role'}.`;
    case 'review':
      return [`Verdict: ${answer.verdict}.`, ...answer.findings].join('\n');
    case 'question':
      return answer.question;
    case 'cannotProceed':
      return answer.reason;
  }
}

/** Behind a barrier there is none: an earlier turn would name its author. */
function isProgressFor(duty: Duty, turn: Turn): boolean {
  if (isBehindBarrier(duty)) return false;
  return sameDuty(turn.duty, duty.kind === 'review' ? { kind: 'write' } : duty);
}

function failuresOf(story: Story, turns: Turn[], occasion: Occasion): Capsule['failures'] {
  const { duty, artifact, setupFailure } = occasion;
  // Work that a turn left unfinished has not been verified, and what failed before it still counts.
  const chosen = isBehindBarrier(duty) ? null : workAfter(story, 0);
  const ownWork = [null, chosen, ...turns.map((turn) => turn.artifact)];
  const latest = eventsOf(story, 'tree.verified').findLast(({ content }) =>
    ownWork.includes(content.artifact),
  );
  const verification = verificationOf(story, artifact?.digest ?? null) ?? latest?.content;
  const failures = (verification?.failures ?? []).map(({ name, diagnostic }) => ({
    name,
    diagnostic,
  }));
  if (setupFailure && !failures.some(({ name }) => name === 'setup')) {
    failures.unshift({ name: 'setup', diagnostic: setupFailure });
  }
  const last = duty.kind === 'write' ? turns.at(-1) : undefined;
  if (last?.problem) {
    const lost = last.status === 'failed' ? '' : 'Its changes were discarded. ';
    failures.unshift({ name: `turn ${last.number}`, diagnostic: lost + last.problem });
  }
  return failures;
}

function commitsOf(story: Story): Capsule['commits'] {
  const commits = commitsIn(story);
  return commits.map((commit) => shortened(resultOf(story, commits, commit), MOST_OUTPUT_BYTES));
}

/** What people said of a commit is told with its result instead. */
function commentsOf(story: Story): Capsule['comments'] {
  const gates = gatesIn(story).filter(
    (gate) => !isCommit(gate) && !isSend(gate) && gate.request.kind !== 'unknown',
  );
  return eventsOf(story, 'gate.decided').flatMap(({ content: decision }) => {
    const request = gates.find((gate) => gate.id === decision.gate)?.request;
    if (!request) return [];
    const asked = request.kind === 'question' ? { question: excerpt(request.question, 2000) } : {};
    return decision.votes
      .filter((vote) => vote.comment !== '' || vote.lineComments)
      .map(({ by, comment, lineComments: lines }) => ({
        by: by.name,
        ...asked,
        text: comment,
        ...(lines && { lines }),
      }));
  });
}
