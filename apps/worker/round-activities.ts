import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import type { Dependencies } from '@countersign/activities/service/dependencies';
import { actOnRound } from '@countersign/activities/watches/rounds/act-on-round';
import { closeRound } from '@countersign/activities/watches/rounds/close-round';
import { collectForRound } from '@countersign/activities/watches/rounds/collect-round';
import { decideRound } from '@countersign/activities/watches/rounds/decide-round';
import type { Hearing } from '@countersign/activities/watches/rounds/judge-evidence';
import { openRound } from '@countersign/activities/watches/rounds/open-round';
import { readBackRound } from '@countersign/activities/watches/rounds/read-back';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { Digest } from '@countersign/workflows/protocol/primitives';
import type { RoundActivities } from '@countersign/workflows/watch/activities';
import { z } from 'zod';
import { asActivity } from './as-activity';

const Answer = z.union([z.object({ decisions: Digest }), z.object({ error: z.string() })]);

export function createRoundActivities(dependencies: Dependencies): RoundActivities {
  const { db, env } = dependencies;
  const always = { neverGivesUp: true };
  return {
    openRound: asActivity(dependencies, (id) => openRound(db, id)),
    collectForRound: asActivity(dependencies, (input, signal) =>
      collectForRound(dependencies, input, signal),
    ),
    decideRound: asActivity(dependencies, (input, signal) =>
      decideRound({ db, judgeApart: (hearing) => judgeApart(env, hearing, signal) }, input),
    ),
    actOnRound: asActivity(dependencies, (id) => actOnRound(db, id), always),
    readBackRound: asActivity(dependencies, (id, signal) => readBackRound(db, id, signal), always),
    closeRound: asActivity(dependencies, (id) => closeRound(dependencies, id), always),
  };
}

async function judgeApart(
  env: NodeJS.ProcessEnv,
  { round, evidence }: Hearing,
  signal: AbortSignal,
): Promise<Digest> {
  const program = fileURLToPath(new URL('judge.js', import.meta.url));
  const child = fork(program, [round, evidence], {
    env,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  try {
    const [said] = await Promise.race([once(child, 'message', { signal }), once(child, 'exit')]);
    const answer = Answer.safeParse(said).data;
    if (answer && 'decisions' in answer) return answer.decisions;
    if (answer) throw new Error(answer.error);
    const message =
      'The process that judged the Round ended early, most likely for want of memory. Have the sources give fewer rows.';
    throw new CountersignError('too_large', message);
  } finally {
    child.kill('SIGKILL');
  }
}
