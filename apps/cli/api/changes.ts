import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { createParser } from 'eventsource-parser';
import { headersFor } from './client';
import { findEndpoint } from './endpoint';

/** Says when to look at a Goal again. */
export interface Changes {
  /** Resolves once the Goal may have changed since the last call, or when `signal` aborts. */
  next(signal: AbortSignal): Promise<void>;
  close(): void;
}

// The stream is only a hint: a proxy may hold it back, and a restart drops it.
const pollMs = 2000;
const reconnectMs = 1000;
const shortestGapMs = 100;

export function watchChanges(goalId: string): Changes {
  const closing = new AbortController();
  const bell = new EventEmitter();
  let changed = false;
  const ring = (): void => {
    changed = true;
    bell.emit('ring');
  };

  async function keepListening(): Promise<void> {
    while (!closing.signal.aborted) {
      await listen(goalId, ring, closing.signal).catch(() => {});
      await sleep(reconnectMs, null, { signal: closing.signal }).catch(() => {});
    }
  }
  void keepListening();

  return {
    async next(signal) {
      await sleep(shortestGapMs);
      const poll = setTimeout(ring, pollMs);
      if (!changed) await once(bell, 'ring', { signal }).catch(() => {});
      clearTimeout(poll);
      changed = false;
    },
    close: () => closing.abort(),
  };
}

async function listen(goalId: string, ring: () => void, signal: AbortSignal): Promise<void> {
  const endpoint = await findEndpoint();
  const response = await fetch(`${endpoint.url}/api/events?goal=${encodeURIComponent(goalId)}`, {
    headers: { ...headersFor(endpoint), accept: 'text/event-stream' },
    redirect: 'manual',
    signal,
  });
  if (!response.ok || !response.body) return response.body?.cancel();
  // Whatever happened between the last look and now was announced to nobody.
  ring();
  const parser = createParser({ onEvent: ring });
  await response.body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (chunk) => parser.feed(chunk) }));
}
