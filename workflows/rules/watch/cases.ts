import type { ObjectFacts } from '../../protocol/round';
import type { ObjectState } from '../../protocol/watch-state';
import { givesWholeState } from './coverage';
import { hasAct, type Level, levelOf, rankOf, storedLevel } from './levels';
import { isBefore, sortedJson } from './order';
import type { Sighting } from './sightings';
import type { Survey } from './survey';

/** One object, as it is put to the gates. */
export interface Case {
  /** As now seen, or as last seen if something is owed that no row now calls for. */
  facts: ObjectFacts;
  /** Before any reserve. */
  level: Level | undefined;
  /** Opened, reopened or closed as this Round finds. `undefined` if it has never had a level. */
  state: ObjectState | undefined;
  /** Whether `facts` are those that were last seen. */
  remembered: boolean;
}

export interface Scene {
  ladder: Level[];
  at: string;
  verified: boolean;
  surveys: Map<string, Survey>;
  /** The sources whose first answer this is, in a Watch with a baseline. */
  inBaseline: Set<string>;
}

/** With no case, there is nothing to decide, though the state may have changed. */
export function caseOf(
  scene: Scene,
  sighting: Sighting | undefined,
  before: ObjectState | undefined,
): { state: ObjectState | undefined; item: Case | null } {
  const facts = sighting?.facts ?? null;
  const level = facts ? levelOf(scene.ladder, facts) : undefined;
  const state =
    sighting && facts && level
      ? opened(scene, { ...sighting, facts }, level, before)
      : before && closedIfOver(scene, sighting, before);
  const owedAt = state?.owed ? storedLevel(scene.ladder, state.level, state.facts) : undefined;
  if (state && owedAt && !(level && hasAct(level) && level.rank >= owedAt.rank)) {
    return { state, item: { facts: state.facts, level: owedAt, state, remembered: true } };
  }
  const left = state?.owed && !owedAt ? { ...state, owed: null, pending: undefined } : state;
  return { state: left, item: facts && { facts, level, state: left, remembered: false } };
}

function opened(
  { ladder, at, inBaseline }: Scene,
  { object, facts, newest }: Sighting & { facts: ObjectFacts },
  level: Level,
  before: ObjectState | undefined,
): ObjectState {
  if (before && (before.status !== 'closed' || before.owed)) {
    const status = before.status === 'closed' ? 'open' : before.status;
    return { ...before, status, closedAt: null, cleared: undefined, newest };
  }
  if (before && !before.cleared) {
    const rose = level.rank > rankOf(storedLevel(ladder, before.level, before.facts));
    if (!rose && !hasNews(before, facts, newest)) return before;
  }
  const { reportedLevel, reportedAt, earlier } = before ?? {};
  return {
    object,
    status: 'open',
    level: level.name,
    episode: (before?.episode ?? 0) + 1,
    reportedLevel: null,
    reportedAt: null,
    owed: null,
    facts,
    openedAt: at,
    closedAt: null,
    newest,
    earlier: reportedLevel && reportedAt ? { level: reportedLevel, at: reportedAt } : earlier,
    baseline: facts.sources.every((name) => inBaseline.has(name)) || undefined,
  };
}

/** A record that is dated ahead is newer than any closing, so it must also be new to us. */
function hasNews(closed: ObjectState, facts: ObjectFacts, newest: string | undefined): boolean {
  const isNewer =
    newest !== undefined &&
    [closed.closedAt, closed.newest].every((time) => !time || isBefore(time, newest));
  return isNewer || sortedJson(facts.record.data) !== sortedJson(closed.facts.record.data);
}

/** A report that was deferred or not confirmed is still owed. One in its cooldown is not. */
function closedIfOver(
  scene: Scene,
  sighting: Sighting | undefined,
  state: ObjectState,
): ObjectState {
  if (state.cleared || !isOver(scene, sighting, state)) return state;
  const owed = state.owed === 'cooldown' ? null : state.owed;
  return { ...state, status: 'closed', closedAt: state.closedAt ?? scene.at, cleared: true, owed };
}

function isOver(scene: Scene, sighting: Sighting | undefined, state: ObjectState): boolean {
  if (!scene.verified) return false;
  const names = [...state.facts.sources, ...(sighting?.sources ?? [])];
  const surveys = names.flatMap((name) => scene.surveys.get(name) ?? []);
  if (surveys.some(({ coverage, fallenTo }) => coverage.shortcoming || fallenTo)) return false;
  return sighting ? sighting.certain : surveys.some(({ source }) => givesWholeState(source));
}
