import type { Watch } from '../../protocol/watch';
import type { WatchState } from '../../protocol/watch-state';
import { plural } from '../wording';
import type { Due, Tools } from './acts';
import type { Alarm } from './survey';

const ALARM_AFTER_ROUNDS = 3;
/** A channel that stays broken is owed only the latest. */
const MOST_ALARMS_OWED = 100;

/** Lasting trouble is told once, and so is its end. `trouble` is `null` in a Round with none. */
export function streakAfter(
  watch: Watch,
  before: WatchState['unverified'],
  trouble: string | null,
  at: string,
): { unverified: WatchState['unverified']; alarm: Alarm | null } {
  if (trouble === null) {
    if (!before?.told) return { unverified: null, alarm: null };
    const text = `Coverage is verified again, after ${plural(before.rounds, 'Round')} since ${before.since}.`;
    return { unverified: null, alarm: { about: `verified/${before.since}`, text } };
  }
  const [since, rounds] = [before?.since ?? at, (before?.rounds ?? 0) + 1];
  const tells = !before?.told && rounds >= (watch.alarmAfter ?? ALARM_AFTER_ROUNDS);
  const text = `The Watch has been unverified for ${plural(rounds, 'Round')}, since ${since}. ${trouble}`;
  return {
    unverified: { since, rounds, told: tells || before?.told === true },
    alarm: tells ? { about: `unverified/${since}`, text } : null,
  };
}

/** One for the Round, and none for an object that was stuck before. */
export function stuckAlarm(due: Due[]): Alarm | null {
  const stuck = due.filter(({ trouble, state }) => trouble && !state.pending);
  const [first] = stuck;
  if (!first) return null;
  const others = stuck.length > 1 ? ` and ${plural(stuck.length - 1, 'other')}` : '';
  return {
    about: `no-inputs/${first.identity}`,
    text: `No Playbook was started for "${first.state.object}"${others}. ${first.trouble} Each Round tries again.`,
  };
}

/** Those that were not confirmed, then the new ones: to every channel under `act`. */
export function alarmsOwed(
  watch: Watch,
  state: WatchState,
  raised: Alarm[],
  tools: Tools,
): NonNullable<WatchState['alarms']> {
  const channels = [
    ...new Set(Object.values(watch.act).flatMap(({ notify }) => notify ?? [])),
  ].sort();
  const fresh = raised.flatMap(({ about, text }) =>
    channels.map((channel) => ({
      key: `alarm/${channel}/${tools.fingerprint(about)}`,
      channel,
      text,
    })),
  );
  const old = (state.alarms ?? []).filter(
    ({ key, channel }) => channels.includes(channel) && fresh.every((alarm) => alarm.key !== key),
  );
  return [...old, ...fresh].slice(-MOST_ALARMS_OWED);
}
