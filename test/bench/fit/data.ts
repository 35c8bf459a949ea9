import { readFileSync } from 'node:fs';
import { MICRO_USD_PER_USD } from '@countersign/workflows/protocol/budget';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { z } from 'zod';

const Row = z.object({
  domain: z.string(),
  outcomes: z.record(
    z.string(),
    z
      .object({ resolved: z.boolean().nullish(), cost: z.number().nonnegative().nullish() })
      .nullable(),
  ),
});
type Row = z.infer<typeof Row>;

const Rosters = z.array(z.array(z.string()).min(1)).min(1);

export interface Outcome {
  solved: boolean;
  microUsd: number;
}

export interface Task {
  domain: string;
  outcomeOf(agent: string): Outcome;
}

export function readData(
  dataFile: string,
  rostersFile: string,
): { tasks: Task[]; rosters: string[][] } {
  const rows = readFileSync(dataFile, 'utf8')
    .split('\n')
    .flatMap((line, index) => (line.trim() ? [parse(Row, line, `${dataFile}:${index + 1}`)] : []));
  if (rows.length === 0) throw new Error(`${dataFile} holds no task.`);
  const rosters = parse(Rosters, readFileSync(rostersFile, 'utf8'), rostersFile);
  const known = new Set(rows.flatMap(({ outcomes }) => Object.keys(outcomes)));
  const stranger = rosters.flat().find((agent) => !known.has(agent));
  if (stranger) throw new Error(`${rostersFile} names "${stranger}", which is not in ${dataFile}.`);
  return { tasks: tasksOf(rows), rosters: rosters.map((roster) => [...new Set(roster)]) };
}

/** A missing outcome is a failure. A missing cost is the agent's mean in that domain, or failing that in all. */
function tasksOf(rows: Row[]): Task[] {
  const means = new Map<string, number>();
  const usualCost = (agent: string, domain: string): number => {
    const key = JSON.stringify([agent, domain]);
    const near = (): Row[] => rows.filter((row) => row.domain === domain);
    const mean = means.get(key) ?? meanCost(near(), agent) ?? meanCost(rows, agent) ?? 0;
    means.set(key, mean);
    return mean;
  };
  return rows.map(({ domain, outcomes }) => ({
    domain,
    outcomeOf: (agent) => ({
      solved: outcomes[agent]?.resolved === true,
      microUsd: (outcomes[agent]?.cost ?? usualCost(agent, domain)) * MICRO_USD_PER_USD,
    }),
  }));
}

function meanCost(rows: Row[], agent: string): number | null {
  const costs = rows.flatMap(({ outcomes }) => outcomes[agent]?.cost ?? []);
  return costs.length > 0 ? costs.reduce((sum, cost) => sum + cost, 0) / costs.length : null;
}

function parse<T>(schema: z.ZodType<T>, text: string, place: string): T {
  try {
    return schema.parse(JSON.parse(text));
  } catch (error) {
    const problem = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new Error(`${place}: ${problem.slice(0, 500)}`);
  }
}
