import type { Descriptor } from '@countersign/workflows/protocol/capability';
import { fieldsOf } from '@countersign/workflows/rules/schema-fields';
import { type Field, type Postings, postingsOf, rarity } from './postings';
import { phrasesOf, termsOf } from './terms';
import { relativesAmong } from './vocabulary';

/** What capabilities say of themselves. A document is a descriptor's place in its catalog. */
export interface TextIndex {
  size: number;
  words: Postings;
  phrases: Postings;
  /** Each word's share of the names that have it. The shares of one name add up to 1. */
  names: Postings;
  relativesOf(term: string): string[];
}

/** The requests that capabilities have answered, or that their packs say they would. */
export interface RequestIndex {
  words: Postings;
  phrases: Postings;
  /** The share of the capabilities that have any. */
  coverage: number;
}

export function indexText(descriptors: Descriptor[]): TextIndex {
  const names = descriptors.map(({ id }) => termsOf(id.slice(id.indexOf('.') + 1)));
  const summaries = descriptors.map(({ profile }) => termsOf(profile.summary));
  const labels = descriptors.map(({ id, profile }) => [
    ...new Set(termsOf([id.split('.')[0], profile.category, ...profile.tags].join(' '))),
  ]);
  const inputs = descriptors.map(({ input }) =>
    fieldsOf(input).flatMap(({ path, description }) => termsOf(`${path} ${description}`)),
  );
  const words = postingsOf([
    field(names, 2.5),
    field(summaries, 1),
    field(labels, 1),
    field(inputs, 0.5),
  ]);
  return {
    size: descriptors.length,
    words,
    phrases: postingsOf([field(names.map(phrasesOf), 1), field(summaries.map(phrasesOf), 1)]),
    names: sharesOf(names, (term) => rarity(words.get(term)?.size ?? 0, descriptors.length)),
    relativesOf: relativesAmong(words.keys()),
  };
}

export function indexRequests(requests: string[][]): RequestIndex {
  const terms = requests.map((texts) => texts.map(termsOf));
  const population = requests.filter((texts) => texts.length > 0).length;
  const postingsBy = (read: (request: string[]) => string[]): Postings => {
    const documents = terms.map((each) => each.flatMap((request) => [...new Set(read(request))]));
    return postingsOf([{ documents, weight: 1, lengthPenalty: 0.2, population }]);
  };
  return {
    words: postingsBy((request) => request),
    phrases: postingsBy(phrasesOf),
    coverage: population / Math.max(requests.length, 1),
  };
}

function field(documents: string[][], weight: number): Field {
  return { documents, weight, lengthPenalty: 0.4, population: documents.length };
}

function sharesOf(names: string[][], worth: (term: string) => number): Postings {
  const shares = new Map<string, Map<number, number>>();
  for (const [document, name] of names.entries()) {
    const terms = [...new Set(name)];
    const total = terms.reduce((sum, term) => sum + worth(term), 0);
    for (const term of terms) {
      shares.set(term, (shares.get(term) ?? new Map()).set(document, worth(term) / total));
    }
  }
  return shares;
}
