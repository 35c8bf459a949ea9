import { createHash } from 'node:crypto';

/** Numbers from 0 to 1. Each purpose has its own stream, so timing cannot shift another's. */
export function chanceOf(seed: number, purpose: string): () => number {
  let drawn = 0;
  return () => {
    drawn += 1;
    return (
      createHash('sha256').update(`${seed}/${purpose}/${drawn}`).digest().readUInt32BE() / 2 ** 32
    );
  };
}

/** Every item once, in a random order, and then again in another. */
export function* inTurns<T>(items: T[], chance: () => number): Generator<T, never> {
  for (;;) {
    const drawn = items.map((item) => ({ item, place: chance() }));
    yield* drawn.sort((a, b) => a.place - b.place).map(({ item }) => item);
  }
}
