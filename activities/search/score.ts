import { type Postings, rarity } from './postings';
import { phrasesOf } from './terms';
import type { RequestIndex, TextIndex } from './text-index';
import { vagueTerms } from './vocabulary';

export interface Indexes {
  text: TextIndex;
  requests: RequestIndex;
}

/** Each against a plain match of one word. */
const weights = { relative: 0.5, vague: 0.6, phrase: 0.5, wholeName: 0.5 };
/** Matching many of the terms counts for a little more than matching one of them strongly. */
const BREADTH_POWER = 0.1;

const nowhere: ReadonlyMap<number, number> = new Map();

interface Tally {
  /** From the capability's own words. */
  said: number;
  /** From the requests that it has answered. */
  asked: number;
  /** The rarity of the terms that those requests have. */
  echoed: number;
  /** The share of its name that was matched. */
  named: number;
  /** How many terms it matched. */
  breadth: number;
  /** It matched a term that is not vague. */
  firm: boolean;
}

/** How well each document that fits at all fits these terms. */
export function scoreTerms(indexes: Indexes, terms: string[]): Map<number, number> {
  const { text, requests } = indexes;
  const tallies = new Map<number, Tally>();
  const tallyOf = (document: number): Tally => {
    const known = tallies.get(document);
    const tally = known ?? { said: 0, asked: 0, echoed: 0, named: 0, breadth: 0, firm: false };
    if (!known) tallies.set(document, tally);
    return tally;
  };
  let totalRarity = 0;
  for (const term of new Set(terms)) totalRarity += tallyTerm(indexes, term, terms, tallyOf);
  for (const phrase of new Set(phrasesOf(terms))) {
    for (const [field, { phrases }] of [
      ['said', text],
      ['asked', requests],
    ] as const) {
      const found = phrases.get(phrase) ?? nowhere;
      const worth = weights.phrase * rarity(found.size, text.size);
      for (const [document, strength] of found) tallyOf(document)[field] += worth * strength;
    }
  }
  const onlyVague = terms.every((term) => vagueTerms.has(term));
  const scores = new Map<number, number>();
  for (const [document, { said, asked, echoed, named, breadth, firm }] of tallies) {
    if (!firm && !onlyVague) continue;
    // Where few capabilities have requests, those few would win on any stray word. So requests
    // count as far as all have them, or else as far as this one repeats them.
    const trust = Math.max(requests.coverage, (echoed / totalRarity) ** 4);
    const bonus = (1 + weights.wholeName * named) * Math.max(breadth, 1) ** BREADTH_POWER;
    scores.set(document, (said + trust * asked) * bonus);
  }
  return scores;
}

/** Answers the term's rarity. */
function tallyTerm(
  { text, requests }: Indexes,
  term: string,
  terms: string[],
  tallyOf: (document: number) => Tally,
): number {
  const said = text.words.get(term) ?? nowhere;
  const asked = requests.words.get(term) ?? nowhere;
  const onlyAsked = [...asked.keys()].filter((document) => !said.has(document)).length;
  // A small catalog does not show which words are common. Its requests do.
  const saidRarity = rarity(said.size + onlyAsked * requests.coverage, text.size);
  const askedRarity = rarity(said.size + onlyAsked, text.size);
  const firm = !vagueTerms.has(term);
  const stress = Math.sqrt(terms.filter((it) => it === term).length) * (firm ? 1 : weights.vague);

  const matches = relativeMatches(text, text.words, term, saidRarity);
  for (const [document, strength] of said) matches.set(document, strength * saidRarity);
  for (const [document, worth] of matches) {
    const tally = tallyOf(document);
    tally.said += stress * worth;
    tally.breadth += said.has(document) ? 1 : weights.relative;
    tally.firm ||= firm;
  }
  for (const [document, worth] of relativeMatches(text, requests.words, term, askedRarity)) {
    if (!asked.has(document)) tallyOf(document).asked += stress * worth;
  }
  for (const [document, strength] of asked) {
    const tally = tallyOf(document);
    tally.asked += stress * strength * askedRarity;
    tally.echoed += askedRarity;
    if (!matches.has(document)) tally.breadth += requests.coverage;
    tally.firm ||= firm;
  }
  for (const [document, share] of text.names.get(term) ?? nowhere) tallyOf(document).named += share;
  return askedRarity;
}

/** A rare relative is worth no more than the term that it stands in for. */
function relativeMatches(
  text: TextIndex,
  words: Postings,
  term: string,
  termRarity: number,
): Map<number, number> {
  const matches = new Map<number, number>();
  for (const relative of text.relativesOf(term)) {
    const found = words.get(relative) ?? nowhere;
    const worth = weights.relative * Math.min(termRarity, rarity(found.size, text.size));
    for (const [document, strength] of found) {
      matches.set(document, Math.max(matches.get(document) ?? 0, worth * strength));
    }
  }
  return matches;
}
