import type { Watch } from '../../protocol/watch';
import type { ObjectState, WatchState } from '../../protocol/watch-state';
import { endOfQuiet } from './attention';
import { endOfCooldown } from './gates';
import { isBefore, sortedJson } from './order';
import type { Survey } from './survey';

/** A source that has left the Watch is forgotten, so that its name can be used again. */
export function sourcesAfter(
  before: WatchState,
  surveys: Survey[],
): Pick<WatchState, 'watermarks' | 'answered' | 'fallen'> {
  const bySource = <T>(pick: (survey: Survey) => T | null | undefined): Record<string, T> =>
    Object.fromEntries(
      surveys.flatMap((survey) => {
        const value = pick(survey);
        return value ? [[survey.source.name, value]] : [];
      }),
    );
  return {
    watermarks: bySource(({ coverage }) => coverage.watermark),
    fallen: bySource(({ fallenTo }) => fallenTo),
    answered: surveys
      .filter(({ source, answered }) => answered || before.answered?.includes(source.name))
      .map(({ source }) => source.name)
      .sort(),
  };
}

/** What `nextDigestAt` needs to know of the objects that are left waiting. */
export function waitsAfter(
  { watch, at, mayDigest }: { watch: Watch; at: string; mayDigest: boolean },
  before: WatchState,
  waiting: ObjectState[],
): Pick<WatchState, 'waitingSince' | 'releaseAt'> {
  const owes = (debt: ObjectState['owed']): ObjectState[] =>
    waiting.filter(({ owed }) => owed === debt);
  const ends = [
    ...owes('cooldown').map((object) => endOfCooldown(watch, object)),
    owes('retry').length > 0 ? endOfQuiet(watch, at) : null,
  ];
  const releaseAt = ends.reduce((a, b) => (a && (!b || isBefore(a, b)) ? a : b));
  const waitingSince = mayDigest ? at : (before.waitingSince ?? at);
  return { ...(owes('digest').length > 0 && { waitingSince }), ...(releaseAt && { releaseAt }) };
}

/** A row's line, and the time of one that has none, change in every Round and are not worth a write. */
export function hasChanged(before: ObjectState | undefined, after: ObjectState): boolean {
  if (before === after) return false;
  const essence = (state: ObjectState): string => {
    const record = { ...state.facts.record, line: 0, time: '' };
    return sortedJson({ ...state, facts: { ...state.facts, record } });
  };
  return !before || essence(before) !== essence(after);
}

/** Canonical JSON and PostgreSQL have no `undefined`. */
export function tidied(state: ObjectState): ObjectState {
  const { pending, earlier, baseline, cleared, newest, ...rest } = state;
  return {
    ...rest,
    ...(pending && rest.owed && { pending }),
    ...(earlier && { earlier }),
    ...(baseline && { baseline }),
    ...(cleared && { cleared }),
    ...(newest && { newest }),
  };
}
