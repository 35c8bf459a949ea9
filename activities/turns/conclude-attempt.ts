import type { Transaction, TurnRow } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Answer, Turn } from '@countersign/workflows/protocol/turn';
import { excerpt } from '@countersign/workflows/rules/checks';
import { artifactTypeOf } from '@countersign/workflows/rules/contract';
import { eventsOf } from '@countersign/workflows/rules/story';
import { withGoal } from '../goals/lock-goal';
import { mustStop } from '../goals/stop-goal';
import { putBlob } from '../ledger/blobs';
import { readStory, record } from '../ledger/chain';
import type { Secrets } from '../secrets/secrets';
import type { Dependencies } from '../service/dependencies';
import type { Assignment, Attempt } from './attempt';
import { endTurn, failAttempt, heldBy } from './lease';
import { recordClaims, type Work } from './record-claims';

// A fault is retried once. After that the turn has failed, and the next agent takes over.
const mostAgentFaults = 2;
const answerCharacters = 20_000;
const mostCitations = 50;

const statusOf = {
  done: 'completed',
  question: 'needs_input',
  cannotProceed: 'cannot_proceed',
} as const;

/** Records an attempt, if it still holds its lease: as the end of the turn, or as a fault. */
export function concludeAttempt(
  { db, secrets }: Pick<Dependencies, 'db' | 'secrets'>,
  assignment: Assignment,
  row: TurnRow,
  { run, interruption, snapshot }: Attempt,
): Promise<void> {
  const { goal, lease } = assignment;
  return withGoal(db, goal.id, async (tx, goalRow) => {
    const held = (await tx.turn.count({ where: heldBy(lease) })) > 0;
    const stopped = mustStop(goalRow);
    if (!held || (interruption?.kind === 'lost' && !stopped)) {
      throw new CountersignError('unavailable', `Turn ${lease.turn} was interrupted.`);
    }
    const turn: Turn = {
      version: 1,
      number: lease.turn,
      agent: row.agent,
      phase: 'execute',
      status: 'cancelled',
      attempts: lease.attempt,
      capsule: run?.capsule ?? null,
      sandbox: run?.sandbox ?? null,
      program: run?.program ? excerpt(secrets.scrub(run.program), 200) : null,
      metered: assignment.member.agent.login !== 'own',
      startedAt: (row.startedAt ?? new Date()).toISOString(),
      endedAt: new Date().toISOString(),
      answer: null,
      shortfall: null,
      problem: snapshot?.kind === 'refused' ? secrets.scrub(snapshot.problem) : null,
      artifact: assignment.artifact?.digest ?? null,
      output: run?.output ? await putBlob(tx, secrets.scrub(run.output)) : null,
    };
    if (stopped) return endTurn(tx, goal.id, turn);
    if (interruption?.kind === 'exhausted') {
      const { artifact } = await publish(tx, assignment, snapshot, null);
      const { shortfall } = interruption;
      return endTurn(tx, goal.id, { ...turn, status: 'exhausted', shortfall, artifact });
    }
    if (run?.end.kind === 'answered') {
      const answer = cleaned(run.end.answer, secrets);
      const work = await publish(tx, assignment, snapshot, answer);
      if (answer.kind === 'done') {
        // A summary of files that were refused says nothing of the earlier work.
        const summary = snapshot?.kind === 'taken' ? answer.summary : '';
        await recordClaims(tx, assignment, { ...answer, summary }, work);
      }
      const status = statusOf[answer.kind];
      return endTurn(tx, goal.id, { ...turn, status, answer, artifact: work.artifact });
    }
    // After the answer: a pause refuses an agent nothing, so one that finished in time did finish.
    if (interruption?.kind === 'paused') {
      const { artifact } = await publish(tx, assignment, snapshot, null);
      return endTurn(tx, goal.id, { ...turn, status: 'paused', artifact });
    }
    const problem = run?.end.kind === 'fault' ? run.end.message : 'It ended with no answer.';
    return recordFault(tx, assignment, { ...turn, problem: excerpt(secrets.scrub(problem), 2000) });
  });
}

async function recordFault(
  tx: Transaction,
  { goal, lease }: Assignment,
  turn: Turn,
): Promise<void> {
  const message = `Turn ${turn.number}, attempt ${lease.attempt}, by ${turn.agent}: ${turn.problem}`;
  await failAttempt(tx, lease, { blame: 'agent', message, output: turn.output });
  const faults = eventsOf(
    await readStory(tx, goal.id, ['fault.recorded']),
    'fault.recorded',
  ).filter(({ content }) => content.turn === turn.number && content.blame === 'agent');
  if (faults.length >= mostAgentFaults) await endTurn(tx, goal.id, { ...turn, status: 'failed' });
}

/** Answers the work as it now stands: a new Artifact, the earlier one, or `null` for the base. */
async function publish(
  tx: Transaction,
  { goal, member, lease, artifact: earlier }: Assignment,
  snapshot: Attempt['snapshot'],
  answer: Answer | null,
): Promise<Work> {
  const before = { artifact: earlier?.digest ?? null, tree: earlier?.tree ?? goal.base.tree };
  if (snapshot?.kind !== 'taken') return before;
  const { kind, ...change } = snapshot;
  const { tree } = change;
  const done = answer?.kind === 'done' ? answer : null;
  if (tree === goal.base.tree) return { artifact: null, tree };
  if (tree === earlier?.tree && !done) return before;

  const artifact = await record(tx, goal.id, lease.turn, {
    type: 'artifact.published',
    content: {
      version: 1,
      type: artifactTypeOf(goal),
      agent: member.agent.name,
      turn: lease.turn,
      summary: done?.summary ?? '',
      baseTree: goal.base.tree,
      ...change,
    },
  });
  return { artifact, tree };
}

function cleaned(answer: Answer, secrets: Secrets): Answer {
  const clean = (text: string, longest = answerCharacters): string =>
    excerpt(secrets.scrub(text), longest);
  switch (answer.kind) {
    case 'done': {
      const citations = answer.citations.slice(0, mostCitations).map((text) => clean(text, 500));
      return { kind: 'done', summary: clean(answer.summary), citations };
    }
    case 'question':
      return { kind: 'question', question: clean(answer.question) };
    case 'cannotProceed':
      return { kind: 'cannotProceed', reason: clean(answer.reason, 2000) };
  }
}
