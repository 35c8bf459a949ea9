import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { table } from '@countersign/cli/render/layout';
import { arenaScript } from '../harness/arena-agents';
import { type Goals, goalsOn } from '../harness/goals';
import { startService } from '../harness/service';
import { median } from './timing';

const TARGET = 1.5;
const RUNS = 5;
const SEATS = 4;
const QUIET_MS = 4500;

/** Agents that each take two seconds, change nothing, and sit out the other barriers. */
async function defineAgents(goals: Goals): Promise<string[]> {
  const names = [];
  for (let seat = 0; seat < SEATS; seat += 1) {
    const script = arenaScript({ before: 'sleep 2' });
    names.push(await goals.agent(script, { phases: ['propose', 'execute'] }));
  }
  return names;
}

async function runGoal(goals: Goals, goal: object, expectedTurns: number) {
  const id = await goals.submit(goal);
  // A look at a Goal costs the service time, so none is taken while the agents should be at work.
  await sleep(QUIET_MS);
  const view = await goals.wait(id);
  const completed = view.turns.filter(({ status }) => status === 'completed');
  if (completed.length !== expectedTurns) throw new Error(`Not every turn of ${id} completed`);
  return view;
}

/** From when a worker takes the turn until it is recorded, and so without its wait in line. */
async function timeTurn(goals: Goals, agent: string): Promise<number> {
  const [{ startedAt, endedAt }] = (await runGoal(goals, { agent }, 1)).turns;
  return Date.parse(endedAt) - Date.parse(startedAt);
}

async function timeBarrier(goals: Goals, agents: string[]): Promise<number> {
  const { timeline } = await runGoal(goals, { arena: { agents } }, agents.length);
  const at = (type: string) => Date.parse(timeline.find((entry) => entry.type === type).at);
  return at('barrier.closed') - at('barrier.opened');
}

async function measure(goals: Goals) {
  const agents = await defineAgents(goals);
  const [oneMs, fourMs] = [[], []];
  for (let run = 0; run <= RUNS; run += 1) {
    oneMs.push(await timeTurn(goals, agents[0]));
    fourMs.push(await timeBarrier(goals, agents));
  }
  // The first of each warms the service up.
  return { oneMs: oneMs.slice(1), fourMs: fourMs.slice(1) };
}

const { values } = parseArgs({ options: { json: { type: 'boolean' } } });
const service = await startService({ ownServers: true });
try {
  const { oneMs, fourMs } = await measure(goalsOn(service));
  const ratio = median(fourMs) / median(oneMs);
  const text = values.json
    ? JSON.stringify({ oneMs, fourMs, ratio, target: TARGET }, null, 2)
    : [
        table([
          ['', 'Median ms', 'Each run'],
          ['One turn', String(median(oneMs)), oneMs.join(' ')],
          ['A barrier of four', String(median(fourMs)), fourMs.join(' ')],
        ]),
        `The barrier takes ${ratio.toFixed(2)} times as long as one turn, on ${availableParallelism()} cores. The target is at most ${TARGET}.`,
      ].join('\n');
  process.stdout.write(`${text}\n`);
  if (!(ratio <= TARGET)) process.exitCode = 1;
} finally {
  await service.stop();
}
