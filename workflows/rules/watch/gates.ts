import { durationMs } from '../../protocol/duration';
import type { ReasonCode, WatchDecision } from '../../protocol/round';
import type { Watch } from '../../protocol/watch';
import type { ObjectState } from '../../protocol/watch-state';
import { reportsLeft, surchargeOf } from './attention';
import type { Case } from './cases';
import { hasAct, type Level, levelOf, paidLevel, rankOf, redLevel, storedLevel } from './levels';
import { isBefore } from './order';

/** The moment at which an object's turn comes. */
export interface Moment {
  watch: Watch;
  ladder: Level[];
  at: string;
  quiet: boolean;
  mayDigest: boolean;
  spent: number;
}

export interface Ruling {
  reason: ReasonCode;
  level: Level | undefined;
  /** What the reserve added to the thresholds. */
  surcharge: number;
  /** Those that it came to, in order. The first that it does not pass is the last. */
  gates: WatchDecision['gates'];
}

type Gate = [name: string, holds: ReasonCode | false];

/** Hard gates are never scored: each is passed or not, whatever the score. */
export function rule(moment: Moment, item: Case): Ruling {
  const { facts, level, state } = item;
  if (!level || !state) {
    const hasNoData = facts.score === null && facts.dimensions.length > 0;
    return { reason: hasNoData ? 'no_data' : 'below_levels', level, surcharge: 0, gates: [] };
  }
  const ruling = pass(moment, item, state, level);
  const isFresh = ['level_reached', 'level_rose'].includes(ruling.reason) && !state.owed;
  const surcharge = isFresh ? surchargeOf(moment.watch, moment.spent) : 0;
  const afforded = levelOf(moment.ladder, facts, surcharge);
  if (rankOf(afforded) === level.rank) return { ...ruling, surcharge };
  const lower = afforded && pass(moment, item, state, afforded);
  if (lower && isActedOn(lower.reason)) return { ...lower, surcharge };
  return { ...ruling, reason: 'not_worth_attention', level: afforded, surcharge };
}

export function isActedOn(reason: ReasonCode): boolean {
  return spendsAttention(reason) || reason === 'digest' || reason === 'retry';
}

export function spendsAttention(reason: ReasonCode): boolean {
  return reason === 'level_reached' || reason === 'level_rose' || reason === 'red_line';
}

export function isDeferred(reason: ReasonCode): boolean {
  return reason === 'quiet_hours' || reason === 'attention_spent' || reason === 'cooldown';
}

/** Whether it is at the level at which its acts were already tried. */
export function isRetry(state: ObjectState, level: Level): boolean {
  return state.owed === 'retry' && state.level === level.name;
}

export function endOfCooldown(watch: Watch, { earlier }: ObjectState): string | null {
  const cooldown = watch.attention?.cooldown;
  if (!cooldown || !earlier) return null;
  return new Date(Date.parse(earlier.at) + durationMs(cooldown)).toISOString();
}

function pass(moment: Moment, item: Case, state: ObjectState, level: Level): Ruling {
  const gates: Ruling['gates'] = [];
  for (const [gate, holds] of gatesOf(moment, state, level)) {
    gates.push({ gate, passed: !holds });
    if (holds) return { reason: holds, level, surcharge: 0, gates };
  }
  return { reason: whyActedOn(moment, item, state, level), level, surcharge: 0, gates };
}

function gatesOf(moment: Moment, state: ObjectState, level: Level): Gate[] {
  const { watch, ladder, at } = moment;
  const isAbove = (name: string | null | undefined): boolean =>
    !name || level.rank > rankOf(storedLevel(ladder, name, state.facts));
  const isKnown = !state.owed && !isAbove(state.level);
  const retries = isRetry(state, level);
  const until = endOfCooldown(watch, state);
  const isFirst = state.reportedLevel === null && !retries && state.owed !== 'digest';
  const cools = isFirst && until !== null && isBefore(at, until) && !isAbove(state.earlier?.level);
  const isSpent =
    state.owed === 'digest' ? !moment.mayDigest : reportsLeft(watch, moment.spent) === 0;
  return [
    ['open', state.status === 'closed' && !state.owed && 'closed'],
    ['past_baseline', state.baseline === true && isKnown && 'baseline'],
    ['not_acknowledged', state.status === 'acknowledged' && isKnown && 'acknowledged'],
    ['has_act', !hasAct(level) && 'only_recorded'],
    ['not_reported', !state.owed && !isAbove(state.reportedLevel) && 'already_reported'],
    ['cooldown', cools && 'cooldown'],
    ['quiet_hours', !level.isTop && moment.quiet && 'quiet_hours'],
    ['attention', !level.isTop && !retries && isSpent && 'attention_spent'],
  ];
}

function whyActedOn(
  { ladder }: Moment,
  { facts }: Case,
  state: ObjectState,
  level: Level,
): ReasonCode {
  if (isRetry(state, level)) return 'retry';
  if (state.owed === 'digest' && !level.isTop) return 'digest';
  const red = rankOf(redLevel(ladder, facts.redLines));
  if (red >= level.rank && red >= rankOf(paidLevel(ladder, facts.score))) return 'red_line';
  const wasLower = level.rank > rankOf(storedLevel(ladder, state.level, state.facts));
  return wasLower || state.reportedLevel !== null ? 'level_rose' : 'level_reached';
}
