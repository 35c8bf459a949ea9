import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { openDatabase } from '@countersign/prisma/client';
import { listen } from '@countersign/prisma/listen';
import { check, fix, goalsOn } from '../../harness/goals';
import { makeRepository } from '../../harness/repository';
import type { TestService } from '../../harness/service';
import { until } from '../../harness/until';
import { firstStartAfter, nowMs, QUIET_MS } from '../timing';
import { startBare } from './bare';

export type Scene = Awaited<ReturnType<typeof setScene>>;

export const ANSWER_FILES = {
  'src/answer.txt': '41\n',
  'check.sh': 'grep -qx 42 src/answer.txt\n',
};

const rules = [
  { name: 'chores', gates: ['adopt'], when: 'goal.domain == "chore"', effect: 'allow' },
  { name: 'guarded', gates: ['submit'], when: 'goal.domain == "guarded"', effect: 'ask' },
];

/** The service with an instant agent and a small repository, and a bare worker beside it. */
export async function setScene(service: TestService) {
  const goals = goalsOn(service);
  const db = openDatabase(service.databaseUrl);
  // PostgreSQL tells of each change to a Goal as it commits.
  const [changes, over] = [new EventEmitter(), new AbortController()];
  const listener = { onNotice: (goalId: string) => changes.emit(goalId), onConnect() {} };
  void listen(service.databaseUrl, 'goal', listener, over.signal);
  const bare = await startBare(service.temporalAddress);
  const repository = await makeRepository(ANSWER_FILES);
  await goals
    .api()
    .definition.apply.mutate({ definitions: [{ kind: 'policy', name: 'house', rules }] });
  const agent = await goals.agent(fix);
  const mend = (more = {}) =>
    goals.submit({
      agent,
      workspace: { git: repository.path },
      done: { checks: [check] },
      ...more,
    });

  /** The workflow ends once the Receipt is signed. Waiting for that costs the service nothing. */
  async function untilAdopted(id: string) {
    const handle = bare.client.workflow.getHandle(id);
    await until('the workflow', () => handle.describe().catch(() => null), 600_000, 40);
    const { outcome, reason } = await handle.result();
    if (outcome !== 'adopted') throw new Error(`${id} ended ${outcome}. ${reason}`);
    return handle;
  }

  return {
    service,
    goals,
    db,
    bare,
    mend,
    /** From the submission to the end, with one check and a rule that allows the branch. */
    async timeGoal(more = {}): Promise<number> {
      await sleep(QUIET_MS);
      const fromMs = nowMs();
      await untilAdopted(await mend({ domain: 'chore', ...more }));
      return nowMs() - fromMs;
    },
    /** A new Goal's `adopt` gate. */
    async openGate() {
      const goalId = await mend();
      return until('the gate', () => db.gate.findFirst({ where: { goalId } }), 600_000, 300);
    },
    /** To the start of the approved step: from sending the vote, and from when it was stored. */
    async timeVote({ id, digest, goalId }) {
      await sleep(QUIET_MS);
      const fromMs = nowMs();
      const storedAtMs = once(changes, goalId).then(nowMs);
      await goals.api().gate.vote.mutate({ id, digest, verb: 'approve' });
      await sleep(QUIET_MS);
      const handle = await untilAdopted(goalId);
      const atMs = await firstStartAfter(handle, 'takeStepIfApproved', fromMs);
      return { sentMs: atMs - fromMs, storedMs: atMs - (await storedAtMs) };
    },
    async stop() {
      over.abort();
      await Promise.all([bare.stop(), db.$disconnect(), repository.remove()]);
    },
  };
}
