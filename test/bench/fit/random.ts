import { createHash } from 'node:crypto';

/** From 0 up to 1. */
export type Random = () => number;

/** Lehmer's generator, so that the same seed gives the same figures on every machine. */
export function randomFrom(seed: string): Random {
  const modulus = 2 ** 31 - 1;
  let state = (createHash('sha256').update(seed).digest().readUInt32BE() % (modulus - 1)) + 1;
  return () => {
    state = (state * 48_271) % modulus;
    return state / modulus;
  };
}

export function shuffled<T>(items: T[], random: Random): T[] {
  return items
    .map((item) => ({ item, key: random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}

/** A draw from the beta distribution, for whole numbers: each gamma is a sum of exponentials. */
export function drawBeta(alpha: number, beta: number, random: Random): number {
  const gamma = (shape: number): number => {
    let sum = 0;
    for (let drawn = 0; drawn < shape; drawn++) sum -= Math.log(random());
    return sum;
  };
  const wins = gamma(alpha);
  return wins / (wins + gamma(beta));
}
