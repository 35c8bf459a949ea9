import type { WatchState } from '../../protocol/watch-state';

export const FIRST_STATE: WatchState = {
  version: 1,
  watermarks: {},
  attention: { day: '', spent: 0 },
  unverified: null,
};

/** A source or a level may be named `constructor`. */
export function entryOf<T>(entries: Record<string, T> | undefined, name: string): T | undefined {
  return entries && Object.hasOwn(entries, name) ? entries[name] : undefined;
}
