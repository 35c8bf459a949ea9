import type { WatchDecision } from '../../protocol/round';
import type { ObjectState } from '../../protocol/watch-state';
import { type Due, dueOf, type Tools } from './acts';
import { reportsLeft } from './attention';
import type { Case } from './cases';
import { explain } from './explain';
import {
  isActedOn,
  isDeferred,
  isRetry,
  type Moment,
  type Ruling,
  rule,
  spendsAttention,
} from './gates';
import { type Level, rankOf, storedLevel } from './levels';
import { compareScores, compareText } from './order';

export interface Adjudication {
  decisions: WatchDecision[];
  /** Of the objects that nothing is done about now. */
  states: ObjectState[];
  due: Due[];
  spent: number;
}

/** Attention goes to the highest first. */
export function adjudicate(start: Moment, cases: Case[], tools: Tools): Adjudication {
  const moment = { ...start };
  const { watch, ladder } = moment;
  const [decisions, states, due]: [WatchDecision[], ObjectState[], Due[]] = [[], [], []];
  const queue = cases.toSorted(
    (a, b) => rankOf(b.level) - rankOf(a.level) || byScore(a.facts, b.facts),
  );
  for (const item of queue) {
    const ruling = rule(moment, item);
    const state = item.state && stateAfter(ladder, item, item.state, ruling);
    const { level, reason } = ruling;
    const acting = state && level && isActedOn(reason) ? dueOf(state, level, reason, tools) : null;
    const isStuck = acting?.trouble !== undefined && !acting.channel;
    const before = reportsLeft(watch, moment.spent);
    if (spendsAttention(reason)) moment.spent += 1;
    const told: Ruling = isStuck ? { ...ruling, reason: 'no_inputs' } : ruling;
    const decision = {
      ...item.facts,
      ...explain(moment, item, told, acting?.trouble),
      budget: { before, after: reportsLeft(watch, moment.spent) },
    };
    decisions.push(decision);
    if (acting) due.push({ ...acting, decision });
    else if (state) states.push(state);
  }
  return { decisions: byUrgency(ladder, decisions), states, due, spent: moment.spent };
}

/** A red line with a low score must not fall off the first page. */
function byUrgency(ladder: Level[], decisions: WatchDecision[]): WatchDecision[] {
  const ranks = new Map<string | null, number>(ladder.map(({ name, rank }) => [name, rank]));
  const rank = ({ level }: WatchDecision): number => ranks.get(level) ?? -1;
  const delay = ({ chosen, deferred }: WatchDecision): number =>
    deferred ? 1 : chosen === 'observe' ? 2 : 0;
  return decisions.sort((a, b) => delay(a) - delay(b) || rank(b) - rank(a) || byScore(a, b));
}

function byScore(a: Case['facts'], b: Case['facts']): number {
  return compareScores(a.score, b.score) || compareText(a.object, b.object);
}

function stateAfter(ladder: Level[], item: Case, state: ObjectState, ruling: Ruling): ObjectState {
  const { facts } = item;
  const { level, reason } = ruling;
  if (!item.level || reason === 'closed') return state;
  if (!level || !(isActedOn(reason) || isDeferred(reason))) {
    const rose = rankOf(level) > rankOf(storedLevel(ladder, state.level, state.facts));
    const name = level && rose ? level.name : state.level;
    return { ...state, facts, level: name, owed: null, pending: undefined };
  }
  const status = state.status === 'acknowledged' ? 'open' : state.status;
  const owing = { ...state, facts, status, level: level.name, baseline: undefined };
  if (isRetry(state, level)) return owing;
  if (isActedOn(reason)) return { ...owing, owed: 'retry', pending: undefined };
  return { ...owing, owed: reason === 'cooldown' ? 'cooldown' : 'digest', pending: undefined };
}
