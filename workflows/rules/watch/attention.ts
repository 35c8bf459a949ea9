import type { Watch } from '../../protocol/watch';
import type { WatchState } from '../../protocol/watch-state';
import { dayOf, isQuiet, nextTurn, whyOffDuty } from './calendar';
import { isBefore, later } from './order';

/** Further than a calendar's thousand exceptions reach, in quarters of an hour. */
const MOST_TURNS = 1100 * 100;

export function spentOn(watch: Watch, state: WatchState, at: string): number {
  return state.attention.day >= dayOf(watch, at) ? state.attention.spent : 0;
}

/** `null` with no `perDay`. */
export function reportsLeft(watch: Watch, spent: number): number | null {
  const perDay = watch.attention?.perDay;
  return perDay === undefined ? null : Math.max(0, perDay - spent);
}

/** How much more a level costs, now that this much is spent. */
export function surchargeOf(watch: Watch, spent: number): number {
  const { perDay, reserve = 0 } = watch.attention ?? {};
  return perDay ? reserve * Math.min(1, spent / perDay) : 0;
}

/** What has waited since an earlier day goes whatever is spent, or it might wait for ever. */
export function mayDigest(watch: Watch, state: WatchState, at: string): boolean {
  if (isQuiet(watch, at)) return false;
  if (reportsLeft(watch, spentOn(watch, state, at)) !== 0) return true;
  return state.waitingSince !== undefined && dayOf(watch, state.waitingSince) < dayOf(watch, at);
}

/** When a Round would first send what is deferred: `at` if it would now, `null` if never. */
export function nextDigestAt(watch: Watch, state: WatchState, at: string): string | null {
  const { waitingSince, releaseAt } = state;
  const digest = waitingSince && firstOnDuty(watch, at, (then) => mayDigest(watch, state, then));
  const release = releaseAt && nextOnDuty(watch, later(releaseAt, at));
  if (digest && release) return isBefore(digest, release) ? digest : release;
  return digest || release || null;
}

export function nextOnDuty(watch: Watch, at: string): string | null {
  return firstOnDuty(watch, at, () => true);
}

export function endOfQuiet(watch: Watch, at: string): string | null {
  return firstOnDuty(watch, at, (then) => !isQuiet(watch, then));
}

function firstOnDuty(watch: Watch, from: string, suits: (at: string) => boolean): string | null {
  const turns = watch.calendar?.except?.length ? MOST_TURNS : 16 * 100;
  for (let [turn, at] = [0, from]; turn < turns; turn++, at = nextTurn(watch, at)) {
    if (whyOffDuty(watch, at) === null && suits(at)) return at;
  }
  return null;
}
