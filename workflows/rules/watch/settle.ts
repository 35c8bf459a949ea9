import type { ObjectState, WatchState } from '../../protocol/watch-state';

/** Strikes off the acts with these keys. The rest stays owed, and the next Round decides it again. */
export function settle(
  { state, objects }: { state: WatchState; objects: ObjectState[] },
  confirmed: Set<string>,
  at: string,
): { state: WatchState; objects: ObjectState[] } {
  const alarms = state.alarms?.filter(({ key }) => !confirmed.has(key));
  return {
    state: alarms ? { ...state, alarms } : state,
    objects: objects.map((object) => settled(object, confirmed, at)),
  };
}

function settled(object: ObjectState, confirmed: Set<string>, at: string): ObjectState {
  const { pending, ...rest } = object;
  if (object.owed !== 'retry' || !pending) return object;
  const message = pending.message && confirmed.has(pending.message.key) ? null : pending.message;
  const advice = pending.advice && confirmed.has(pending.advice) ? null : pending.advice;
  const isTold = !message && (pending.message !== null || !advice);
  const report = isTold &&
    object.reportedLevel !== object.level && { reportedLevel: object.level, reportedAt: at };
  if (message || advice) return { ...rest, ...report, pending: { message, advice } };
  return { ...rest, ...report, owed: null };
}
