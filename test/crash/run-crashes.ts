import { copyFile, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort } from '@countersign/cli/service/ports';
import { findProcesses } from '@countersign/cli/service/processes';
import { urlAt } from '@countersign/cli/service/state';
import { openDatabase } from '@countersign/prisma/client';
import { commandSpec, createFleet, type Fleet, fleetFolder, startServers } from '../harness/fleet';
import { goalsOn } from '../harness/goals';
import { sleeper } from '../harness/sleepers';
import { chanceOf, inTurns } from './chance';
import { drive, insist } from './drive';
import { HOOK_SECRET, startFarSides } from './far-sides';
import { createFaults, WORKERS } from './faults';
import { judgeGoals, judgeRounds } from './judge';
import { definitionsFor, shapesFor } from './shapes';
import { buildWithoutIntent } from './without-intent';

interface Options {
  seed: number;
  goals: number;
  kills: number;
  withoutIntent?: boolean;
  say?(line: string): void;
}

/** Goals and Rounds on two workers, under kills. It passes if `problems` is empty. */
export async function runCrashes({ seed, kills, say = () => {}, ...options }: Options) {
  const folder = await fleetFolder();
  const fleet = createFleet(folder.path);
  const faults = createFaults(fleet, seed, say);
  const far = await startFarSides(folder.path, faults.afterEffect);
  const straggler = sleeper();
  const shapes = shapesFor(far);
  // A run too short for every shape takes the first ones, which act and spend.
  const order = inTurns(shapes.slice(0, options.goals), chanceOf(seed, 'shapes'));
  const jobs = Array.from({ length: options.goals }, (_, number) => {
    return { name: `job${number}x`, shape: order.next().value, votes: [], doubts: new Set() };
  });
  const problems: string[] = [];
  let db = null;
  try {
    const servers = await startServers(fleet, folder.path);
    db = openDatabase(servers.DATABASE_URL);
    const cli = options.withoutIntent ? await buildWithoutIntent() : undefined;
    const goals = goalsOn(await startProduct(fleet, folder.path, servers, cli));
    const definitions = definitionsFor(far, straggler.command);
    await goals.api().definition.apply.mutate({ definitions });

    await drive({ db, goals, far, faults, say }, jobs, kills);
    await faults.untilThawed();
    await settle(db, goals);

    const { pem } = await insist('the key', () => goals.api().receipt.key.query());
    problems.push(...(await judgeGoals(db, jobs, far, pem)), ...(await judgeRounds(db, far)));
    const audit = await goals.api().audit.verify.query({ key: pem });
    problems.push(...audit.checks.flatMap((check) => check.problems));
    if (straggler.count() > 0) problems.push(`${straggler.count()} agents' processes are left`);
  } catch (error) {
    problems.push(String(error));
  } finally {
    await db?.$disconnect();
    await fleet.stop();
    await far.stop();
  }
  const left = findProcesses((command) => command.includes(folder.path));
  if (left.length > 0) problems.push(`processes are left: ${left.map(({ pid }) => pid)}`);
  const effects = (await far.effects()).length;
  if (problems.length === 0) await folder.remove();
  return {
    seed,
    goals: jobs.length,
    rounds: far.source.rows.length,
    kills: faults.kills,
    ...faults.counts,
    effects,
    votes: jobs.flatMap(({ votes }) => votes).length,
    modelCalls: far.model.served().calls,
    unknownGates: jobs.flatMap(({ doubts }) => [...doubts]).length,
    problems,
    logs: problems.length > 0 ? folder.path : null,
  };
}

/** Each worker has a data folder of its own, with the key that the first one made. */
async function startProduct(fleet: Fleet, folder: string, servers: object, cli?: string) {
  const port = await freePort();
  const env = { ...servers, HOOK_SECRET, COUNTERSIGN_PUBLIC_URL: urlAt(port) };
  const [first, second] = WORKERS.map((label) => join(folder, label));
  const startWorker = async (label: string) => {
    const own = { COUNTERSIGN_HOME: join(folder, label), COUNTERSIGN_RECONCILE_SECONDS: '10' };
    await fleet.start(label, await commandSpec(['worker'], { ...env, ...own }, cli));
  };
  await startWorker(WORKERS[0]);
  await mkdir(second, { mode: 0o700 });
  await copyFile(join(first, 'signing-key.pem'), join(second, 'signing-key.pem'));
  await Promise.all([
    startWorker(WORKERS[1]),
    fleet.start('console', await commandSpec(['console', '--port', String(port)], env)),
  ]);
  return { home: first, url: urlAt(port) };
}

/** One more Round takes up whatever an interrupted one left, and every report goes out. */
async function settle(db, goals): Promise<void> {
  await insist('a Round', () => goals.api().watch.run.mutate({ name: 'risks' }));
  await insist('Rounds and reports to end', async () => {
    const open = await db.round.count({ where: { closing: null } });
    return open + (await db.delivery.count({ where: { status: 'pending' } })) === 0;
  });
}
