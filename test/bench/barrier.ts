import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { table } from '@countersign/cli/render/layout';
import { arenaScript } from '../harness/arena-agents';
import { type Goals, goalsOn } from '../harness/goals';
import { startService } from '../harness/service';

const TARGET = 1.5;
const RUNS = 5;
const SEATS = 4;

/** Agents that each take two seconds, and sit out every phase but `propose`. */
async function defineAgents(goals: Goals): Promise<string[]> {
  const names = [];
  for (let seat = 0; seat < SEATS; seat += 1) {
    const script = arenaScript({ before: 'sleep 2', execute: 'echo done > done.txt' });
    names.push(await goals.agent(script, { phases: ['propose', 'execute'] }));
  }
  return names;
}

/** The time between two events, by the ledger's own clock. */
async function timeGoal(goals: Goals, goal: object, from: string, to: string): Promise<number> {
  const id = await goals.submit(goal);
  // A look at a Goal costs the service time, so none is taken while the agents must still be at work.
  await new Promise((resolve) => setTimeout(resolve, 5000));
  const { timeline, turns } = await goals.wait(id);
  if (turns.some(({ status }) => status !== 'completed')) throw new Error(`A turn of ${id} failed`);
  await goals.api().goal.cancel.mutate({ id });
  await goals.until(id, 'to close', ({ status }) => status === 'closed');
  const at = (type: string) => Date.parse(timeline.find((entry) => entry.type === type)?.at ?? '');
  return at(to) - at(from);
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

async function measure(goals: Goals) {
  const agents = await defineAgents(goals);
  const absentee = await goals.agent(':');
  const span = ['barrier.opened', 'barrier.closed'] as const;
  const [one, four] = [[], []] as number[][];
  for (let run = 0; run <= RUNS; run += 1) {
    one.push(await timeGoal(goals, { arena: { agents: [agents[0], absentee] } }, ...span));
    four.push(await timeGoal(goals, { arena: { agents } }, ...span));
  }
  // The first of each warms the service up.
  return { oneMs: one.slice(1), fourMs: four.slice(1) };
}

const { values } = parseArgs({ options: { json: { type: 'boolean' } } });
const service = await startService();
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
