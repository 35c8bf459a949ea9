import type { Rejection } from '../../protocol/record';
import type { Act, Findings, WatchDecision } from '../../protocol/round';
import type { Watch } from '../../protocol/watch';
import type { ObjectState, WatchState } from '../../protocol/watch-state';
import { actsOf, type Tools } from './acts';
import { adjudicate } from './adjudicate';
import { alarmsOwed, streakAfter, stuckAlarm } from './alarms';
import { mayDigest, spentOn } from './attention';
import { dayOf, isQuiet } from './calendar';
import { type Case, caseOf, type Scene } from './cases';
import { findingsOf, missingIn, troubleIn } from './findings';
import { ladderOf } from './levels';
import { hasChanged, sourcesAfter, tidied, waitsAfter } from './next-state';
import { compareText } from './order';
import { type Sighting, sightingsOf } from './sightings';
import type { Survey } from './survey';

const MOST_REJECTIONS_A_SOURCE = 100;

export interface Situation {
  watch: Watch;
  at: string;
  state: WatchState;
  /** All that have ever reached a level, the closed ones too. */
  objects: ObjectState[];
}

export interface Judgement {
  findings: Findings;
  /** Those that act, those deferred, then the rest; each by falling level and score. */
  decisions: WatchDecision[];
  /** The first hundred of each source. */
  rejections: Rejection[];
  acts: Act[];
  /** As if no act were confirmed. `settle` strikes off those that are. */
  state: WatchState;
  /** Only those that changed, or that an act is about. */
  objects: ObjectState[];
}

/** From scored records to decisions, acts and what the next Round starts from. */
export function decide(
  situation: Situation,
  surveys: Survey[],
  rejected: Rejection[][],
  tools: Tools,
): Judgement {
  const { watch, at, state } = situation;
  const ladder = ladderOf(watch);
  const known = new Map(situation.objects.map((object) => [object.object, object]));
  const sightings = sightingsOf(
    ladder,
    surveys.flatMap(({ records }) => records),
  );
  const { cases, idle } = docketOf(sceneOf(situation, surveys), sightings, known);
  const moment = {
    watch,
    ladder,
    at,
    quiet: isQuiet(watch, at),
    mayDigest: mayDigest(watch, state, at),
    spent: spentOn(watch, state, at),
  };
  const { decisions, states: resting, due, spent } = adjudicate(moment, cases, tools);
  const { acts, states: acting } = actsOf(due, tools);

  const trouble = troubleIn(surveys, [...sightings.values()]);
  const { unverified, alarm } = streakAfter(watch, state.unverified, trouble, at);
  const ofSources = surveys.flatMap(({ wentBack, rolledOver }) => [wentBack, rolledOver]);
  const raised = [...ofSources, alarm, stuckAlarm(due)].filter((each) => each !== null);
  const alarms = alarmsOwed(watch, state, raised, tools);
  const changed = [...idle, ...resting].filter((after) =>
    hasChanged(known.get(after.object), after),
  );
  return {
    findings: findingsOf({
      surveys,
      trouble,
      rejected: rejected.flat(),
      decisions,
      alarms: raised.map(({ text }) => text),
    }),
    decisions,
    rejections: rejected.flatMap((rows) => rows.slice(0, MOST_REJECTIONS_A_SOURCE)),
    acts: [...acts, ...alarms.map((owed): Act => ({ kind: 'alarm', ...owed }))],
    state: {
      version: 1,
      ...sourcesAfter(state, surveys),
      attention: { day: dayOf(watch, at), spent },
      unverified,
      alarms,
      ...waitsAfter(moment, state, resting),
    },
    objects: [...changed, ...acting].map(tidied).sort((a, b) => compareText(a.object, b.object)),
  };
}

function sceneOf({ watch, at, state }: Situation, surveys: Survey[]): Scene {
  const names = watch.baseline ? watch.sources.map(({ name }) => name) : [];
  return {
    ladder: ladderOf(watch),
    at,
    verified: missingIn(surveys).length === 0,
    surveys: new Map(surveys.map((survey) => [survey.source.name, survey])),
    inBaseline: new Set(names.filter((name) => !state.answered?.includes(name))),
  };
}

function docketOf(
  scene: Scene,
  sightings: Map<string, Sighting>,
  known: Map<string, ObjectState>,
): { cases: Case[]; idle: ObjectState[] } {
  const [cases, idle]: [Case[], ObjectState[]] = [[], []];
  for (const object of new Set([...sightings.keys(), ...known.keys()])) {
    const { state, item } = caseOf(scene, sightings.get(object), known.get(object));
    if (item) cases.push(item);
    else if (state) idle.push(state);
  }
  return { cases, idle };
}
