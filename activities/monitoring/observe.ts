import { AsyncLocalStorage } from 'node:async_hooks';
import { CountersignError } from '@countersign/workflows/protocol/errors';

/** A piece of work to time and trace. It leaves the service, so it holds ids and names only. */
export interface Work {
  kind: 'request' | 'activity' | 'model';
  /** One of a fixed few, since metrics are labelled with it. */
  name: string;
  attributes?: Record<string, string | number | undefined>;
  /** A W3C `traceparent`. Left out, it is that of the work under way. */
  parent?: string | null;
}

export interface Observation {
  traceparent?: string;
  /** `outcome` is `ok`, the code of an expected error, or `error`. */
  end(outcome: string): void;
}

export type Observer = (work: Work) => Observation;

declare global {
  // Next loads this module once for each route.
  var countersignObserving:
    | { observers: Observer[]; traceparent: AsyncLocalStorage<string> }
    | undefined;
}

globalThis.countersignObserving ??= { observers: [], traceparent: new AsyncLocalStorage() };
const { observers, traceparent } = globalThis.countersignObserving;

export function addObserver(observer: Observer): void {
  observers.push(observer);
}

/** `undefined` unless traces are on. */
export function currentTrace(): string | undefined {
  return traceparent.getStore();
}

export async function observe<T>(work: Work, run: () => Promise<T>): Promise<T> {
  if (observers.length === 0) return run();
  const parent = work.parent ?? currentTrace();
  const observations = observers.map((observer) => observer({ ...work, parent }));
  const own = observations.find((observation) => observation.traceparent)?.traceparent;
  let outcome = 'ok';
  try {
    return await (own ? traceparent.run(own, run) : run());
  } catch (error) {
    outcome = error instanceof CountersignError ? error.code : 'error';
    throw error;
  } finally {
    for (const observation of observations) observation.end(outcome);
  }
}
