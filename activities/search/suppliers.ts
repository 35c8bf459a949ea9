import type { Entry } from './catalog-index';

export interface Chosen {
  entry: Entry;
  neededBy?: Entry;
}

interface Choice {
  limit: number;
  /** Those that must not give up their place. */
  leaders: ReadonlySet<number>;
  /** Every capability that may be brought along, best first. */
  candidates(): Entry[];
}

/** Puts after each hit those that make its inputs, in the places of the weakest other hits. */
export function withSuppliers(hits: Entry[], { limit, leaders, candidates }: Choice): Chosen[] {
  const picks: Chosen[] = hits.map((entry) => ({ entry }));
  const relied = new Set<Entry>();
  // The loop also reaches the picks that it inserts, so a supplier's own needs are met.
  for (const [place, { entry }] of picks.entries()) {
    for (const need of new Set(entry.needs)) {
      // One that takes what it gives, as a move takes a shape, cannot be where a plan starts.
      const supplies = (other: Entry): boolean =>
        other.gives.includes(need) && !other.needs.includes(need);
      const present = picks.find((pick) => supplies(pick.entry))?.entry;
      const supplier = present ?? candidates().find(supplies);
      if (!supplier) continue;
      relied.add(supplier);
      if (present) continue;
      const spare = picks.findLastIndex(
        (pick, index) =>
          index > place && !relied.has(pick.entry) && !leaders.has(pick.entry.document),
      );
      if (picks.length >= limit && spare < 0) continue;
      if (picks.length >= limit) picks.splice(spare, 1);
      picks.splice(place + 1, 0, { entry: supplier, neededBy: entry });
    }
  }
  return picks;
}
