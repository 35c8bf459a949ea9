/** For each term, how strongly each document that has it speaks of it. */
export type Postings = ReadonlyMap<string, ReadonlyMap<number, number>>;

export interface Field {
  /** The terms of each document. */
  documents: string[][];
  weight: number;
  /** BM25's b: at 1, a text twice as long needs a term twice as often. */
  lengthPenalty: number;
  /** How many documents the mean length is taken over. */
  population: number;
}

/** BM25's k1: how soon saying a word again stops counting. */
const SATURATION = 1.5;

/** BM25F: the fields' counts are weighed and added before they saturate. */
export function postingsOf(fields: Field[]): Postings {
  const postings = new Map<string, Map<number, number>>();
  for (const { documents, weight, lengthPenalty, population } of fields) {
    const meanLength = documents.reduce((sum, terms) => sum + terms.length, 0) / population;
    for (const [document, terms] of documents.entries()) {
      const worth = weight / (1 - lengthPenalty + (lengthPenalty * terms.length) / meanLength);
      for (const term of terms) {
        const counts = postings.get(term) ?? new Map<number, number>();
        postings.set(term, counts.set(document, (counts.get(document) ?? 0) + worth));
      }
    }
  }
  for (const counts of postings.values()) {
    for (const [document, count] of counts) {
      counts.set(document, (count * (SATURATION + 1)) / (count + SATURATION));
    }
  }
  return postings;
}

/** BM25's inverse document frequency. */
export function rarity(documentsWithTerm: number, documents: number): number {
  return Math.log(1 + (documents - documentsWithTerm + 0.5) / (documentsWithTerm + 0.5));
}
