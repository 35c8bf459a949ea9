// Which person signs for which ask. Each fills one seat, so this is a bipartite matching.

/** For each person, the positions of the asks that they could count for. */
export type Options = number[][];

/** Fills as many seats as can be filled, and answers the positions of the people in each ask. */
export function seat(quorums: number[], people: Options): number[][] {
  const seated: number[][] = quorums.map(() => []);
  // Takes a free seat, or one whose holder can move to another. No ask is visited twice.
  function place(person: number, visited: Set<number>): boolean {
    for (const ask of people[person] ?? []) {
      const holders = seated[ask];
      if (!holders || visited.has(ask)) continue;
      visited.add(ask);
      const chair =
        holders.length < (quorums[ask] ?? 0)
          ? holders.length
          : holders.findIndex((holder) => place(holder, visited));
      if (chair === -1) continue;
      holders[chair] = person;
      return true;
    }
    return false;
  }
  for (const person of people.keys()) place(person, new Set());
  return seated;
}

/** The asks for which one more person would fill one more seat. None, once every ask is met. */
export function shortAsks(quorums: number[], people: Options): number[] {
  const filled = seat(quorums, people).flat().length;
  return [...quorums.keys()].filter(
    (ask) => seat(quorums, [...people, [ask]]).flat().length > filled,
  );
}
