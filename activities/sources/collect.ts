import { durationMs } from '@countersign/workflows/protocol/duration';
import type { Collected, Window } from '@countersign/workflows/protocol/record';
import type { Source } from '@countersign/workflows/protocol/source';
import type { Watch } from '@countersign/workflows/protocol/watch';
import { childController } from '../sandbox/child-controller';
import { collectCommand } from './collect-command';
import { collectFile } from './collect-file';
import type { Collection, CollectTools, Gathered } from './collection';
import { DEFAULT_TIMEOUT, noRows, shortcomingOf } from './fault';
import { ruleNames } from './field-names';
import { collectPages } from './http/collect-pages';

export type { CollectTools };

export interface CollectRequest {
  watch: Watch;
  source: Source;
  window: Window;
  /** What this source gave last, for conditional requests and Retry-After. */
  previous: Collected | null;
  signal: AbortSignal;
}

/** All that a source gives. What fails is its shortcoming: this throws only if `signal` aborts. */
export async function collectSource(
  tools: CollectTools,
  request: CollectRequest,
): Promise<Collected> {
  const { watch, source, window, previous } = request;
  const timeoutMs = durationMs(source.timeout ?? DEFAULT_TIMEOUT);
  const { signal, ...stop } = timeLimit(request.signal, timeoutMs);
  const collection = {
    source,
    window,
    previous,
    ruleNames: ruleNames(watch),
    signal,
    deadlineMs: Date.now() + timeoutMs,
  };
  const gathered = await gather(tools, collection)
    .catch((error): Gathered => noRows(shortcomingOf(error, source, signal)))
    .finally(stop.release);
  request.signal.throwIfAborted();
  const { shortcoming, modifiedAt = null, memo = {}, ...rows } = gathered;
  return {
    version: 1,
    source: source.name,
    window,
    ...rows,
    shortcoming: shortcoming && { ...shortcoming, text: tools.secrets.scrub(shortcoming.text) },
    modifiedAt,
    memo,
  };
}

async function gather(tools: CollectTools, collection: Collection): Promise<Gathered> {
  const { http, feed, file, command } = collection.source;
  if (file) return collectFile(tools, collection, file);
  if (command) return collectCommand(tools, collection, command);
  const request = http ?? (typeof feed === 'string' ? { url: feed, headers: {} } : feed);
  return request ? collectPages(tools, collection, request) : noRows(null);
}

function timeLimit(
  parent: AbortSignal,
  timeoutMs: number,
): { signal: AbortSignal; release(): void } {
  const stop = childController(parent);
  const timer = setTimeout(() => stop.abort(), timeoutMs);
  const release = (): void => {
    clearTimeout(timer);
    stop.release();
  };
  return { signal: stop.signal, release };
}
