import { sumOf, type Tally } from './tally';

// Agents rank much the same in every domain, so a chance is a sum of effects on the log-odds, and a
// cost is a product of factors. Each starts at "no difference" and moves only as far as the results
// push it, which lends an agent's record to a domain where it has none.
//
// A Goal that others have failed at is harder, and the more so the more they usually solve. So a
// fallback's chance falls with its `reach`: the share of Goals that get as far as it.

export interface Estimate {
  /** With the doubt about this agent settled so many deviations in its favour; 0 for none. */
  chance(reach: number, deviations: number): number;
  microUsd(reach: number): number;
}

/** `position` is how many have failed before it. */
export type Estimator = (agent: string, domain: string, position: number) => Estimate;

interface Place {
  agent: string;
  domain: string;
  position: number;
}

interface Effect {
  keyOf(place: Place): string;
  /** How far it is expected to move the log-odds, as a standard deviation. */
  spread: number;
  /** How many Goals at "no difference" its cost factor starts from. Left out: it has none. */
  costPrior?: number;
  ofAgent?: true;
  /** It applies in proportion to the hardness, and so not to a first choice. */
  byHardness?: true;
}

const effects: Effect[] = [
  { keyOf: ({ agent }) => agent, spread: 1, costPrior: 0.05, ofAgent: true },
  { keyOf: ({ domain }) => domain, spread: 1, costPrior: 0.5 },
  { keyOf: ({ agent, domain }) => `${agent}/${domain}`, spread: 0.5, costPrior: 1, ofAgent: true },
  {
    keyOf: ({ agent, position }) => `${agent}/${position > 0}`,
    spread: 0.25,
    costPrior: 20,
    ofAgent: true,
  },
  { keyOf: ({ position }) => `${position}`, spread: 0.3, costPrior: 20 },
  { keyOf: ({ domain }) => domain, spread: 0.4, byHardness: true },
];

/** With no results, a first choice is given 62%, and a second 31%. */
const startingLogOdds = 0.5;
const startingSlope = -1.35;
/** A harder Goal takes longer: one that a tenth get as far as costs 12% more. */
const costSlope = 0.05;
const sweeps = 8;
/** Newton's method overshoots where nearly every result is the same. */
const longestStep = 1;

interface Cell extends Place {
  tally: Tally;
  /** The tally of the agent that failed just before. */
  previous: Cell | undefined;
  hardness: number;
  /** The log-odds are `level + slope * hardness`. */
  level: number;
  slope: number;
  usualMicroUsd: number;
}

interface Group {
  effect: Effect;
  cells: Cell[];
  shift: number;
  precision: number;
  factor: number;
}

export function estimatorFrom(tallies: Tally[]): Estimator {
  const priced = sumOf(tallies, (tally) => tally.priced);
  const usualMicroUsd = priced > 0 ? sumOf(tallies, (tally) => tally.microUsd) / priced : 0;
  const cells = cellsOf(tallies, usualMicroUsd);
  const fitted = effects.map((effect) => ({ effect, groups: groupsOf(effect, cells) }));
  const all = fitted.flatMap(({ groups }) => [...groups.values()]);
  for (let sweep = 0; sweep < sweeps; sweep++) {
    for (const cell of cells) cell.hardness = hardnessOf(cell);
    for (const group of all) refitChance(group);
    if (usualMicroUsd > 0 && sweep >= sweeps / 2) refitCosts(all);
  }

  return (agent, domain, position) => {
    let [level, slope, variance, microUsd] = [startingLogOdds, startingSlope, 0, usualMicroUsd];
    for (const { effect, groups } of fitted) {
      const group = groups.get(effect.keyOf({ agent, domain, position }));
      if (effect.byHardness) slope += group?.shift ?? 0;
      else level += group?.shift ?? 0;
      microUsd *= group?.factor ?? 1;
      if (effect.ofAgent) variance += group ? 1 / group.precision : effect.spread ** 2;
    }
    return {
      chance: (reach, deviations) =>
        logistic(level - slope * Math.log(reach) + deviations * Math.sqrt(variance)),
      microUsd: (reach) => microUsd * reach ** -costSlope,
    };
  };
}

/** First choices first, so that each comes after its `previous`. */
function cellsOf(tallies: Tally[], usualMicroUsd: number): Cell[] {
  const byPath = new Map<string, Cell>();
  return tallies
    .toSorted((a, b) => a.after.length - b.after.length)
    .map((tally) => {
      const { agent, domain, after } = tally;
      const path = [domain, ...after].join('/');
      const cell: Cell = {
        agent,
        domain,
        position: after.length,
        tally,
        previous: byPath.get(path),
        hardness: 0,
        level: startingLogOdds,
        slope: startingSlope,
        usualMicroUsd,
      };
      byPath.set(`${path}/${agent}`, cell);
      return cell;
    });
}

function groupsOf(effect: Effect, cells: Cell[]): Map<string, Group> {
  const groups = new Map<string, Group>();
  for (const cell of cells) {
    const key = effect.keyOf(cell);
    const group = groups.get(key);
    if (group) group.cells.push(cell);
    else groups.set(key, { effect, cells: [cell], shift: 0, precision: 0, factor: 1 });
  }
  return groups;
}

/** Minus the logarithm of its reach. An agent with no tally is taken to solve half. */
function hardnessOf({ previous, position }: Cell): number {
  return previous ? previous.hardness - Math.log(1 - chanceOf(previous)) : position * Math.LN2;
}

function chanceOf({ level, slope, hardness }: Cell): number {
  return logistic(level + slope * hardness);
}

/** One step of Newton's method on this effect, with the others held still. */
function refitChance(group: Group): void {
  const { spread, byHardness } = group.effect;
  let precision = 1 / spread ** 2;
  let gradient = -group.shift * precision;
  for (const cell of group.cells) {
    const { weight, solvedWeight } = cell.tally;
    const [chance, share] = [chanceOf(cell), byHardness ? cell.hardness : 1];
    gradient += share * (solvedWeight - weight * chance);
    precision += share * share * weight * chance * (1 - chance);
  }
  const step = Math.max(-longestStep, Math.min(longestStep, gradient / precision));
  group.shift += step;
  group.precision = precision;
  for (const cell of group.cells) {
    if (byHardness) cell.slope += step;
    else cell.level += step;
  }
}

/** Each factor becomes the mean of what was spent over what the other factors expect. */
function refitCosts(groups: Group[]): void {
  for (const group of groups) {
    const { costPrior } = group.effect;
    if (costPrior === undefined) continue;
    let [ratios, goals] = [costPrior, costPrior];
    for (const { tally, usualMicroUsd, hardness } of group.cells) {
      ratios += (tally.microUsd * group.factor) / (usualMicroUsd * Math.exp(costSlope * hardness));
      goals += tally.priced;
    }
    const change = ratios / goals / group.factor;
    group.factor *= change;
    for (const cell of group.cells) cell.usualMicroUsd *= change;
  }
}

function logistic(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}
