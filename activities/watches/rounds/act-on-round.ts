import type { Database } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { Act, type Execution } from '@countersign/workflows/protocol/round';
import { startPlaybook } from '../../playbooks/start-playbook';
import { getChunks, putChunks } from './chunks';
import { decisionsOf } from './decide-round';
import { queueMessage } from './messages';
import { loadRound, type Round, saveRound, withRound } from './round-state';

type Outcome = Omit<Execution, 'act'>;

const MOST_GOALS_A_ROUND = 100;

/** Queues the messages and starts the Playbooks. Each act has a key, so none is done twice. */
export async function actOnRound(db: Database, roundId: string): Promise<void> {
  const round = await loadRound(db, roundId);
  if (round.stage !== 'act') return;
  const executions: Execution[] = [];
  let started = 0;
  for (const act of await getChunks(db, (await decisionsOf(db, round)).acts, Act)) {
    const outcome = await perform(db, round, act, started);
    if (act.kind === 'advise' && outcome.status === 'confirmed') started += 1;
    executions.push({ act, ...outcome });
  }
  const stored = await putChunks(db, executions);
  await withRound(db, roundId, async (tx, now) => {
    if (now.stage === 'act') await saveRound(tx, now, 'read_back', { executions: stored });
  });
}

async function perform(db: Database, round: Round, act: Act, started: number): Promise<Outcome> {
  if (round.dryRun) return unverified('A dry run does nothing.');
  try {
    if (act.kind !== 'advise') {
      return unverified((await db.$transaction((tx) => queueMessage(tx, round, act))) ?? 'Queued.');
    }
    if (started < MOST_GOALS_A_ROUND) return await advise(db, round, act);
    return unverified(`A Round starts ${MOST_GOALS_A_ROUND} Goals at most.`);
  } catch (error) {
    if (!(error instanceof CountersignError)) throw error;
    return unverified(error.message);
  }
}

async function advise(
  db: Database,
  round: Round,
  act: Extract<Act, { kind: 'advise' }>,
): Promise<Outcome> {
  const { status, goal, reason } = await startPlaybook(db, {
    project: round.project,
    name: act.playbook,
    key: `${round.watchId}/${act.key}`,
    inputs: act.inputs,
    cause: { kind: 'watch', watch: round.name, object: act.object, round: round.id },
  });
  if (status === 'skipped') return unverified(`The Playbook was skipped. ${reason ?? ''}`.trim());
  return {
    status: 'confirmed',
    detail: goal ? 'Its Goal has started.' : "It waits in the Playbook's queue.",
    goal,
  };
}

function unverified(detail: string): Outcome {
  return { status: 'unverified', detail, goal: null };
}
