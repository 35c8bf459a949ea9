import { randomInt } from 'node:crypto';

// No i, l, o or u: an id is read aloud, typed, and used in branch names.
const alphabet = '0123456789abcdefghjkmnpqrstvwxyz';

/** Such as `goal_7k2m9xq4c1bd`. */
export function newId(prefix: string): string {
  const characters = Array.from({ length: 12 }, () => alphabet[randomInt(alphabet.length)]);
  return `${prefix}_${characters.join('')}`;
}
