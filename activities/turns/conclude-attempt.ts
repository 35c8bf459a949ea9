import type { Transaction, TurnRow } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Answer, Turn, TurnStatus } from '@countersign/workflows/protocol/turn';
import { excerpt } from '@countersign/workflows/rules/checks';
import { eventsOf } from '@countersign/workflows/rules/story';
import { withGoal } from '../goals/lock-goal';
import { mustStop } from '../goals/stop-goal';
import { putBlob } from '../ledger/blobs';
import { readStory } from '../ledger/chain';
import type { Secrets } from '../secrets/secrets';
import type { Dependencies } from '../service/dependencies';
import type { Assignment, Attempt } from './attempt';
import { cleanAnswer } from './clean-answer';
import { cancelledTurn, endTurn, whyLate } from './end-turn';
import { failAttempt, heldBy } from './lease';
import { publishWork } from './publish-work';
import { recordClaims } from './record-claims';

// A crash is retried once, and so is a malformed answer. After that the turn has failed.
const mostFaultsOfOneSort = 2;

/** Records an attempt, if it still holds its lease: as the end of the turn, or as a fault. */
export function concludeAttempt(
  { db, secrets }: Pick<Dependencies, 'db' | 'secrets'>,
  assignment: Assignment,
  row: TurnRow,
  attempt: Attempt,
): Promise<void> {
  const { goal, member, duty, lease } = assignment;
  const { run, interruption } = attempt;
  return withGoal(db, goal.id, async (tx, goalRow) => {
    const ended = { goalId: goal.id, number: lease.turn, status: 'ended' };
    // A barrier that closed has ended it, and so has a try at this whose success went unheard.
    if ((await tx.turn.count({ where: ended })) > 0) return;
    const held = (await tx.turn.count({ where: heldBy(lease) })) > 0;
    const late = await whyLate(tx, goal.id, duty);
    const stopped = late !== null || mustStop(goalRow) || interruption?.kind === 'stopped';
    if (!held || (interruption?.kind === 'lost' && !stopped)) {
      throw new CountersignError('unavailable', `Turn ${lease.turn} was interrupted.`);
    }
    const turn: Turn = {
      ...cancelledTurn(row, member.agent),
      capsule: run?.capsule ?? null,
      sandbox: run?.sandbox ?? null,
      program: run?.program ? excerpt(secrets.scrub(run.program), 200) : null,
      problem: late,
      artifact: late ? null : (assignment.artifact?.digest ?? null),
      // What a late agent printed holds the answer that is refused.
      output: run?.output && !late ? await putBlob(tx, secrets.scrub(run.output)) : null,
    };
    if (stopped) return endTurn(tx, goal.id, turn);
    return recordOutcome(tx, secrets, assignment, turn, attempt);
  });
}

async function recordOutcome(
  tx: Transaction,
  secrets: Secrets,
  assignment: Assignment,
  blank: Turn,
  { run, interruption, snapshot }: Attempt,
): Promise<void> {
  const goalId = assignment.goal.id;
  const exhausted = interruption?.kind === 'exhausted';
  const answer =
    run?.end.kind === 'answered' && !exhausted ? cleanAnswer(run.end.answer, secrets) : null;
  const work = await publishWork(tx, assignment, snapshot, answer);
  const refusal = snapshot?.kind === 'refused' ? secrets.scrub(snapshot.problem) : null;
  const turn = { ...blank, problem: refusal, artifact: work.artifact };
  if (exhausted) {
    return endTurn(tx, goalId, { ...turn, status: 'exhausted', shortfall: interruption.shortfall });
  }
  if (answer?.kind === 'done') {
    // A summary of files that were refused or thrown away says nothing of the earlier work.
    const summary = snapshot?.kind === 'taken' ? answer.summary : '';
    await recordClaims(tx, assignment, { ...answer, summary }, work);
  }
  if (answer) return endTurn(tx, goalId, { ...turn, status: statusOf(answer), answer });
  // After the answer: a pause refuses an agent nothing, so one that finished in time did finish.
  if (interruption?.kind === 'paused') return endTurn(tx, goalId, { ...turn, status: 'paused' });

  const said = run && 'message' in run.end ? run.end.message : 'It ended with no answer.';
  const message = excerpt(secrets.scrub(said), 2000);
  const badAnswer = run?.end.kind === 'malformed' ? message : undefined;
  const problem = badAnswer === undefined ? message : `Its answer was malformed. ${message}`;
  const askedAgain = run?.end.kind === 'malformed' && run.end.askedAgain === true;
  return recordFault(tx, assignment, { ...turn, problem }, { badAnswer, askedAgain });
}

function statusOf({ kind }: Answer): TurnStatus {
  if (kind === 'question') return 'needs_input';
  return kind === 'cannotProceed' ? 'cannot_proceed' : 'completed';
}

async function recordFault(
  tx: Transaction,
  { goal, member, lease }: Assignment,
  turn: Turn,
  { badAnswer, askedAgain }: { badAnswer: string | undefined; askedAgain: boolean },
): Promise<void> {
  const message = `Turn ${turn.number}, attempt ${lease.attempt}, by ${turn.agent}: ${turn.problem}`;
  const malformed =
    badAnswer === undefined ? undefined : { diagnostic: badAnswer, artifact: turn.artifact };
  await failAttempt(tx, lease, {
    blame: 'agent',
    message,
    output: turn.output,
    ...(malformed && { malformed }),
  });
  const alike = eventsOf(await readStory(tx, goal.id, ['fault.recorded']), 'fault.recorded').filter(
    ({ content }) =>
      content.turn === turn.number &&
      content.blame === 'agent' &&
      !content.malformed === !malformed,
  );
  // Another attempt would only find the same refusal, or the same failed task.
  const isFinal = askedAgain || (member.agent.adapter === 'a2a' && !malformed);
  if (isFinal || alike.length >= mostFaultsOfOneSort) {
    await endTurn(tx, goal.id, { ...turn, status: 'failed' });
  }
}
