import type { ObjectFacts } from '../../protocol/round';
import type { Watch } from '../../protocol/watch';
import { entryOf } from './state';

export interface Level {
  name: string;
  cost: number;
  /** From 0, for the cheapest. */
  rank: number;
  isTop: boolean;
  notify: string | undefined;
  playbook: string | undefined;
}

type Standing = Pick<ObjectFacts, 'score' | 'redLines'>;

/** Sums of decimals are a hair off, and 0.9 must pay for 0.9. */
export function rounded(share: number): number {
  return Math.round(share * 1e12) / 1e12;
}

/** The cheapest first. */
export function ladderOf(watch: Watch): Level[] {
  return Object.entries(watch.levels)
    .sort(([, a], [, b]) => a - b)
    .map(([name, cost], rank, all) => {
      const { notify, playbook } = entryOf(watch.act, name) ?? {};
      return { name, cost, rank, isTop: rank === all.length - 1, notify, playbook };
    });
}

export function rankOf(level: Level | undefined): number {
  return level?.rank ?? -1;
}

export function hasAct(level: Level): boolean {
  return level.notify !== undefined || level.playbook !== undefined;
}

/** Attention is held in reserve for the top level, so that one never costs more. */
export function costOf(level: Level, surcharge: number): number {
  const isRaised = !level.isTop && hasAct(level);
  return rounded(Math.min(1, level.cost + (isRaised ? surcharge : 0)));
}

export function paidLevel(ladder: Level[], score: number | null, surcharge = 0): Level | undefined {
  return ladder.findLast((level) => (score ?? 0) >= costOf(level, surcharge));
}

export function redLevel(ladder: Level[], redLines: Standing['redLines']): Level | undefined {
  if (redLines.length === 0) return undefined;
  return ladder.findLast(({ name }) => redLines.some(({ level }) => level === name));
}

/** The highest that the score pays for, and no less than a red line sets. */
export function levelOf(ladder: Level[], facts: Standing, surcharge = 0): Level | undefined {
  const [paid, red] = [paidLevel(ladder, facts.score, surcharge), redLevel(ladder, facts.redLines)];
  return rankOf(red) > rankOf(paid) ? red : paid;
}

/** A level that was stored. If it has been renamed since, the one that those facts now reach. */
export function storedLevel(ladder: Level[], name: string, facts: Standing): Level | undefined {
  return ladder.find((level) => level.name === name) ?? levelOf(ladder, facts);
}
