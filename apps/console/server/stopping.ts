import { setMaxListeners } from 'node:events';

declare global {
  // Next loads this module once for each route.
  var countersignStopping: AbortController | undefined;
}

globalThis.countersignStopping ??= new AbortController();

/** Aborts when the process is told to stop. */
export const stopping = globalThis.countersignStopping;

// Every live page listens to it.
setMaxListeners(0, stopping.signal);
