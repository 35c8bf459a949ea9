import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '@countersign/prisma/client';
import type { Goals } from '../harness/goals';
import { until } from '../harness/until';
import type { FarSides } from './far-sides';
import type { Faults } from './faults';
import { decideGates, type Job } from './people';

const IN_FLIGHT = 12;
const GOALS_A_ROUND = 5;
const STALLED_MS = 240_000;

interface Scene {
  db: Database;
  goals: Goals;
  far: FarSides;
  faults: Faults;
  say(line: string): void;
}

/** As a client does while a server is down. */
export function insist<T>(what: string, act: () => Promise<T>): Promise<T> {
  let last: unknown;
  const attempt = () =>
    act().catch((error) => {
      if (error.data?.httpStatus < 500) throw error;
      last = error;
      return null;
    });
  return until(what, attempt, STALLED_MS, 400).catch((error) =>
    Promise.reject(error.data ? error : (last ?? error)),
  );
}

/** Runs every job to its end. Jobs and kills keep pace, so that no kill falls on an idle service. */
export async function drive(scene: Scene, jobs: Job[], kills: number): Promise<void> {
  const { db, goals, far, faults, say } = scene;
  const pace = { submitted: 0, closed: 0, killed: 0, movedAtMs: Date.now(), over: false };
  const repeat = async (goOn: () => boolean, step: () => Promise<unknown>) => {
    while (goOn() && !pace.over) await step();
  };

  async function submit(): Promise<void> {
    const mayGo =
      pace.submitted - pace.closed < IN_FLIGHT &&
      pace.killed >= Math.floor((pace.submitted * kills) / jobs.length);
    if (!mayGo) return sleep(200);
    const job = jobs[pace.submitted];
    const goal = { title: job.name, ...job.shape.goal(job.name) };
    job.id = await insist('a submission', () => goals.submit(goal, job.name));
    if (pace.submitted % GOALS_A_ROUND === 0) {
      far.source.add({ id: `risk-${pace.submitted}`, risk: 1 });
      await insist('a Round', () => goals.api().watch.run.mutate({ name: 'risks' }));
    }
    pace.submitted += 1;
  }

  async function strike(): Promise<void> {
    if (pace.killed >= Math.ceil((pace.submitted * kills) / jobs.length)) await sleep(200);
    else if (await faults.strike()) pace.killed += 1;
  }

  async function follow(): Promise<void> {
    await decideGates(goals, jobs, far, faults);
    const rows = await db.goal.findMany({ where: { status: 'closed' } });
    const toRevert = rows.filter(
      ({ id, run, outcome }) =>
        run === 0 && outcome === 'adopted' && jobs.find((job) => job.id === id)?.shape.thenRevert,
    );
    for (const { id } of toRevert) await goals.api().goal.revert.mutate({ id });
    const closed = rows.length - toRevert.length;
    if (closed === pace.closed) return;
    Object.assign(pace, { closed, movedAtMs: Date.now() });
    say(`${closed} of ${jobs.length} Goals are closed`);
  }

  async function watchOver(): Promise<void> {
    let trouble = '';
    await follow().catch((error) => {
      trouble = `The last error: ${error.message}`;
    });
    if (Date.now() - pace.movedAtMs > STALLED_MS) throw new Error(`No Goal closes. ${trouble}`);
    await sleep(700);
  }

  try {
    await Promise.all([
      repeat(() => pace.submitted < jobs.length, submit),
      repeat(() => pace.killed < kills, strike),
      repeat(() => pace.closed < jobs.length, watchOver),
    ]);
  } finally {
    pace.over = true;
  }
}
