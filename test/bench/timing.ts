/** A rest between samples, so that none pays for the tail of the one before. */
export const QUIET_MS = 300;

/** By the same clock as Temporal's events. */
export const nowMs = () => Date.now();

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

export interface Row {
  what: string;
  unit: string;
  ours: number;
  /** What it is compared with, in the same run. */
  against?: string;
  theirs?: number;
  /** The highest ratio that passes. A row with none is only reported. */
  target?: number;
}

/** Takes turns between the measures, and answers each one's median. The first rounds only warm up. */
export async function compare(
  { runs, warmUps }: { runs: number; warmUps: number },
  ...measures: (() => Promise<number>)[]
): Promise<number[]> {
  const samples = measures.map(() => []);
  for (let run = 0; run < warmUps + runs; run += 1) {
    for (const [index, measure] of measures.entries()) samples[index].push(await measure());
  }
  return samples.map((all) => median(all.slice(warmUps)));
}

/** When Temporal handed a worker the first activity of that type since `fromMs`. */
export async function firstStartAfter(handle, type: string, fromMs: number): Promise<number> {
  const { events } = await handle.fetchHistory();
  for (const { eventTime, activityTaskStartedEventAttributes: started } of events) {
    const scheduled = started && events[Number(started.scheduledEventId) - 1];
    const atMs = Number(eventTime.seconds) * 1000 + eventTime.nanos / 1e6;
    const name = scheduled?.activityTaskScheduledEventAttributes.activityType.name;
    if (name === type && atMs >= fromMs) return atMs;
  }
  throw new Error(`${handle.workflowId} started no ${type}`);
}
