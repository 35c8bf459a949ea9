import { termsOf } from './terms';

const MOST_CLAUSES = 24;

const boundary =
  /[.?!;]\s+|[\n。？！；]|,\s*(?:and|then)\b|\b(?:and then|and also|as well as|after that)\b|，|然后|并且|接着|以及/i;

/** Shorter than this, a request is a list of needs, with no prose in which "and" joins two nouns. */
const TERSE_TERMS = 12;

/** The parts of a request that may each be a need of its own. */
export function clausesOf(request: string): string[] {
  const parts = request.split(boundary);
  const terse = termsOf(request).length <= TERSE_TERMS && !/[.?!]/.test(request);
  return (terse ? parts.flatMap((part) => part.split(/[,、]|\s(?:and|then)\s/i)) : parts)
    .filter((clause) => termsOf(clause).length > 0)
    .slice(0, MOST_CLAUSES);
}
