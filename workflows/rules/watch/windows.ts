import type { Window } from '../../protocol/record';
import type { Source } from '../../protocol/source';
import type { WatchState } from '../../protocol/watch-state';
import { later } from './order';
import { entryOf } from './state';

/** From where the source last answered in full, so a failed window is asked for again. */
export function windowOf(state: WatchState, source: Source, at: string): Window {
  const from = source.lookup ? undefined : entryOf(state.watermarks, source.name)?.through;
  return { from: from ?? null, to: later(from, at) };
}
