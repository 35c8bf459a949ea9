import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { keepRecent } from '../../packs/recent';
import type { CatalogIndex } from '../catalog-index';
import { type Likeness, readingsOf } from '../rank';
import { embed, embedderOf, type SearchDependencies } from './embedder';
import { nearTo } from './nearness';
import { readVectors, storeVectors, type Vectors } from './vectors';

const limits = { textsACall: 32, characters: 1000, waitMs: 15_000, restMs: 30_000 };

export interface Comparison {
  project: string;
  space: Digest;
  catalog: Digest;
  index: CatalogIndex;
  requests: string[];
}

/** The vectors of these texts, or a failure. With `keep`, they are the stored ones. */
type Source = (texts: string[], keep: boolean) => Promise<Vectors>;

const catalogVectors = keepRecent<Float32Array[]>(4);
/** So that a model which hangs delays one search, and not each. */
const rests = keepRecent<{ untilMs: number }>(100);

/** From stored vectors alone. Throws `not_found` if one is gone. */
export function storedLikeness(
  { db }: Pick<SearchDependencies, 'db'>,
  comparison: Comparison,
): Promise<Likeness> {
  return compare(comparison, true, (texts) => readVectors(db, comparison.space, texts));
}

/** Asks the model for what is not stored. `null` if it does not answer in time. */
export async function askedLikeness(
  dependencies: SearchDependencies,
  comparison: Comparison,
  { keepRequests }: { keepRequests: boolean },
): Promise<Likeness | null> {
  const { db, log } = dependencies;
  const { project, space } = comparison;
  const embedder = await embedderOf(db, project);
  const rest = await rests(space, async () => ({ untilMs: 0 }));
  if (embedder?.space !== space || Date.now() < rest.untilMs) return null;
  const signal = AbortSignal.timeout(limits.waitMs);
  try {
    return await compare(comparison, keepRequests, async (texts, keep) => {
      const vectors = await readVectors(db, space, texts);
      const missing = [...new Set(texts)].filter((text) => !vectors.has(text));
      for (let start = 0; start < missing.length; start += limits.textsACall) {
        const some = missing.slice(start, start + limits.textsACall);
        const cut = some.map((text) => text.slice(0, limits.characters).toWellFormed());
        const answers = await embed(dependencies, embedder, cut, signal);
        const made: Vectors = new Map(answers.map((vector, place) => [some[place] ?? '', vector]));
        if (keep) await storeVectors(db, space, made);
        else for (const [text, vector] of made) vectors.set(text, vector);
      }
      return keep && missing.length > 0 ? readVectors(db, space, texts) : vectors;
    });
  } catch (error) {
    rest.untilMs = Date.now() + limits.restMs;
    log.warn(
      { project, reason: messageOf(error) },
      'Search ranks by text alone, with no embeddings',
    );
    return null;
  }
}

async function compare(
  { space, catalog, index, requests }: Comparison,
  keepRequests: boolean,
  source: Source,
): Promise<Likeness> {
  const documents = await catalogVectors(`${space} ${catalog}`, async () => {
    const texts = index.entries.map(
      ({ descriptor: { id, profile } }) => `${id}: ${profile.summary}`,
    );
    const vectors = await source(texts, true);
    return texts.map((text) => vectorOf(vectors, text));
  });
  const asked = await source(requests.flatMap(readingsOf), keepRequests);
  return (text) => nearTo(vectorOf(asked, text), documents);
}

function vectorOf(vectors: Vectors, text: string): Float32Array {
  const vector = vectors.get(text);
  if (vector) return vector;
  throw new CountersignError(
    'not_found',
    'An embedding that this search used is no longer stored.',
  );
}
