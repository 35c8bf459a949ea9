import { clausesOf } from './clauses';
import { type Indexes, scoreTerms } from './score';
import { termsOf } from './terms';

/** For a text, the documents whose meaning is near it, each from 0 to 1. */
export type Likeness = (text: string) => ReadonlyMap<number, number>;

export interface Ranking {
  /** Only of the documents that fit at all. */
  scores: Map<number, number>;
  /** The best for each clause. */
  leaders: Set<number>;
}

const WHOLE_REQUEST_WEIGHT = 0.45;
const LIKENESS_WEIGHT = 0.7;
/** At 0 every clause's best would score alike, and at 1 the wordiest clause would take every place. */
const CONFIDENCE_POWER = 0.3;

/** The whole request, and then its clauses if it has several. */
export function readingsOf(request: string): string[] {
  const clauses = clausesOf(request);
  return clauses.length > 1 ? [request, ...clauses] : [request];
}

/** A capability scores by the clause that it suits best, so each need gets its place. */
export function rank(
  indexes: Indexes,
  request: string,
  admits: (document: number) => boolean,
  likeness: Likeness | null,
): Ranking {
  const [whole, ...clauses] = readingsOf(request).map((text) => {
    const scores = scoreTerms(indexes, termsOf(text));
    const best = bestOf(scores)?.score ?? 1;
    for (const [document, nearness] of likeness?.(text) ?? []) {
      scores.set(document, (scores.get(document) ?? 0) + LIKENESS_WEIGHT * best * nearness);
    }
    for (const document of scores.keys()) if (!admits(document)) scores.delete(document);
    return { scores, best: bestOf(scores) };
  });
  const strongest = Math.max(...clauses.map(({ best }) => best?.score ?? 0));
  const ranking: Ranking = { scores: new Map(), leaders: new Set() };
  for (const { scores, best } of clauses) {
    if (!best) continue;
    ranking.leaders.add(best.document);
    const scale = (best.score / strongest) ** CONFIDENCE_POWER / best.score;
    for (const [document, score] of scores) {
      // A clause of vague words alone makes no hit.
      if (!whole?.scores.has(document)) continue;
      ranking.scores.set(document, Math.max(ranking.scores.get(document) ?? 0, scale * score));
    }
  }
  for (const [document, score] of whole?.scores ?? []) {
    const share = (WHOLE_REQUEST_WEIGHT * score) / (whole?.best?.score ?? score);
    ranking.scores.set(document, (ranking.scores.get(document) ?? 0) + share);
  }
  return ranking;
}

function bestOf(scores: Map<number, number>): { document: number; score: number } | null {
  let best = null;
  for (const [document, score] of scores)
    if (!best || score > best.score) best = { document, score };
  return best;
}
