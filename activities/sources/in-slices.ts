import { setImmediate as pause } from 'node:timers/promises';

const SLICE_MS = 50;

/** A loop that lets the worker's other activities run, and so heartbeat, while it lasts. */
export async function mapInSlices<Item, Result>(
  items: Item[],
  map: (item: Item, at: number) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  let untilMs = performance.now() + SLICE_MS;
  for (const [at, item] of items.entries()) {
    results.push(map(item, at));
    if (performance.now() < untilMs) continue;
    await pause();
    untilMs = performance.now() + SLICE_MS;
  }
  return results;
}
