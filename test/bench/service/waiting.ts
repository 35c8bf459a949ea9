import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../harness/until';
import { median, type Row } from '../timing';
import { megabytesOf } from './footprint';
import type { Scene } from './scene';

const VOTES = 9;
const AT_ONCE = 40;
// Long enough for the reconciler to go over the Goals.
const SETTLE_MS = 70_000;

/** The many are real Goals, each with its workflow, that wait at a `submit` gate. */
export async function measureWaiting(scene: Scene, most: number): Promise<Row[]> {
  const { db, goals, service } = scene;
  const gates = [];
  for (let count = 0; count < 3 * VOTES; count += 1) gates.push(await scene.openGate());
  const oldest = gates.splice(0, VOTES);
  await timeVotes(scene, gates.splice(0, VOTES));
  const usualMs = await timeVotes(scene, gates);

  const agent = await goals.agent('true');
  let submitted = 0;
  const waiting = () => db.gate.count({ where: { kind: 'submit', status: 'open' } });
  async function megabytesWith(count: number): Promise<number> {
    while (submitted < count) {
      await until('room', async () => submitted - (await waiting()) < AT_ONCE, 600_000, 200);
      const batch = Math.min(AT_ONCE, count - submitted);
      await Promise.all(
        Array.from({ length: batch }, () => goals.submit({ agent, domain: 'guarded' })),
      );
      submitted += batch;
      if (submitted % 1000 === 0) process.stderr.write(`${submitted} Goals are submitted\n`);
    }
    await until('the Goals to wait', async () => (await waiting()) === count, 600_000);
    await sleep(SETTLE_MS);
    return megabytesOf(service.pids().worker);
  }

  const few = Math.round(most / 10);
  const [fewMb, mostMb] = [await megabytesWith(few), await megabytesWith(most)];
  const [manyText, fewText] = [most, few].map((count) => count.toLocaleString('en'));
  return [
    {
      what: `The worker, with ${manyText} Goals waiting`,
      unit: 'MB',
      ours: mostMb,
      against: `with ${fewText}`,
      theirs: fewMb,
      target: 1.5,
    },
    {
      what: `A vote on the oldest of ${manyText}`,
      unit: 'ms',
      ours: await timeVotes(scene, oldest),
      against: 'a usual vote',
      theirs: usualMs,
      target: 3,
    },
  ];
}

async function timeVotes({ timeVote }: Scene, gates): Promise<number> {
  const times = [];
  for (const gate of gates) times.push((await timeVote(gate)).sentMs);
  return median(times);
}
