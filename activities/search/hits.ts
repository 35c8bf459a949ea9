import type { Descriptor, Situation } from '@countersign/workflows/protocol/capability';
import type { Filters, Hit, SearchQuery } from '@countersign/workflows/protocol/search';
import { unmetCondition } from '@countersign/workflows/rules/applicability';
import type { Entry, SearchIndex } from './catalog-index';
import { type Likeness, rank } from './rank';
import { withSuppliers } from './suppliers';

const LONGEST_SUMMARY = 300;
/** What is left of the score of a capability that is deprecated, or cannot run now. */
const kept = { deprecated: 0.3, inapplicable: 0.8 };
/** Below this share of the best score, a match is by chance. */
const WEAKEST_SHARE = 0.1;

/** Pure: the same arguments give the same hits, in the same order. */
export function hitsFor(
  index: SearchIndex,
  situation: Situation,
  query: SearchQuery,
  likeness: Likeness | null,
): Hit[] {
  const admits = (document: number): boolean => {
    const entry = index.entries[document];
    return entry !== undefined && passes(entry.descriptor, query, situation);
  };
  const { scores, leaders } = rank(index, query.query, admits, likeness);
  const named = index.byId.get(query.query.trim());
  const ranked = steered(index, scores, situation).filter(
    (it) => it !== named && admits(it.document),
  );
  if (named && admits(named.document)) ranked.unshift(named);

  const runs = ({ descriptor }: Entry): boolean => unmetCondition(descriptor, situation) === null;
  const candidates = (): Entry[] => {
    const current = [...ranked, ...index.entries].filter(
      ({ gives, descriptor }) => gives.length > 0 && !descriptor.deprecated,
    );
    return [...current.filter(runs), ...(query.applicableOnly ? [] : current)];
  };
  const { limit } = query;
  return withSuppliers(ranked.slice(0, limit), { limit, leaders, candidates }).map(
    ({ entry, neededBy }) => ({
      ...hitOf(entry.descriptor, situation),
      ...(neededBy && { neededBy: neededBy.descriptor.id }),
    }),
  );
}

export function passes(descriptor: Descriptor, filters: Filters, situation: Situation): boolean {
  const { category, type, applicableOnly } = filters;
  if (category && descriptor.profile.category.toLowerCase() !== category.toLowerCase())
    return false;
  if (type && descriptor.readOnly !== (type === 'read')) return false;
  return !applicableOnly || unmetCondition(descriptor, situation) === null;
}

export function hitOf(descriptor: Descriptor, situation: Situation): Hit {
  const { id, profile, deprecated } = descriptor;
  const unmet = unmetCondition(descriptor, situation);
  const summary = profile.summary.replace(/\s+/g, ' ').trim();
  const cut = `${summary.slice(0, LONGEST_SUMMARY - 1).toWellFormed()}…`;
  return {
    id,
    summary: summary.length > LONGEST_SUMMARY ? cut : summary,
    applicable: unmet === null,
    ...(unmet && { unmet }),
    ...(deprecated && { deprecated }),
  };
}

/** Best first. What a deprecated capability says to use instead takes over its score. */
function steered(index: SearchIndex, scores: Map<number, number>, situation: Situation): Entry[] {
  let best = 0;
  for (const score of scores.values()) best = Math.max(best, score);
  const worths = new Map<Entry, number>();
  const offer = (entry: Entry, score: number): void => {
    const worth =
      score *
      (entry.descriptor.deprecated ? kept.deprecated : 1) *
      (unmetCondition(entry.descriptor, situation) ? kept.inapplicable : 1);
    worths.set(entry, Math.max(worths.get(entry) ?? 0, worth));
  };
  for (const [document, score] of scores) {
    const entry = index.entries[document];
    if (!entry || score < best * WEAKEST_SHARE) continue;
    offer(entry, score);
    for (const successor of successorsOf(index, entry.descriptor)) offer(successor, score);
  }
  return [...worths]
    .sort(([a, aWorth], [b, bWorth]) => bWorth - aWorth || a.document - b.document)
    .map(([entry]) => entry);
}

function successorsOf({ byId }: SearchIndex, { id, deprecated }: Descriptor): Entry[] {
  if (!deprecated) return [];
  const pack = id.slice(0, id.indexOf('.'));
  const words = deprecated.match(/[\w-]+(?:\.[\w-]+)*/g) ?? [];
  return words.flatMap((word) => byId.get(word) ?? byId.get(`${pack}.${word}`) ?? []);
}
