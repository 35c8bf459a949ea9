import type { Transaction } from '@countersign/prisma/client';
import { Provider } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { createUpstream } from '../../gateway/models/upstream';
import { getObjects } from '../../ledger/blobs';
import { digestOf } from '../../ledger/digest';
import type { Foundations } from '../../service/dependencies';

export type SearchDependencies = Pick<Foundations, 'db' | 'env' | 'secrets' | 'log'>;

export interface Embedder {
  /** Vectors can be compared only within one space. */
  space: Digest;
  provider: Provider;
  url: string;
  model: string;
}

const Answer = z.object({
  data: z.array(z.object({ index: z.int(), embedding: z.array(z.number()).min(1).max(16_384) })),
});

/** The project's first provider with `embeddings`. No budget pays for a search, so it must be free. */
export async function embedderOf(db: Transaction, project: string): Promise<Embedder | null> {
  const where = { project, kind: 'provider' };
  const rows = await db.definition.findMany({ where, orderBy: { name: 'asc' } });
  for (const [, provider] of await getObjects(db, rows, (row) => row.digest, Provider)) {
    const { api, url, embeddings: model, models } = provider;
    if (api !== 'openai' || !url || !model) continue;
    if (models[model]?.input !== 0 || models[model].output !== 0) continue;
    return { space: digestOf({ project, url, model }), provider, url, model };
  }
  return null;
}

/** A vector of length one for each text, in their order. */
export async function embed(
  { env, secrets }: SearchDependencies,
  { provider, url, model }: Embedder,
  texts: string[],
  signal: AbortSignal,
): Promise<Float32Array[]> {
  const who = `The provider "${provider.name}"`;
  const key = provider.key ? await secrets.resolve(provider.key, who) : null;
  const upstream = createUpstream('openai', key, env);
  try {
    const address = new URL(url);
    // As at the gateway: a bare host means /v1, and a final slash the very root.
    const base = address.pathname.replace(/\/+$/, '') || (url.endsWith('/') ? '' : '/v1');
    address.pathname = `${base}/embeddings`;
    const body = JSON.stringify({ model, input: texts, encoding_format: 'float' });
    const response = await upstream.send({
      method: 'POST',
      address,
      agentHeaders: {},
      body,
      signal,
    });
    const answer = response.ok ? Answer.safeParse(await response.json()).data : undefined;
    return texts.map((_, place) => {
      const numbers = answer?.data.find(({ index }) => index === place)?.embedding;
      if (numbers) return ofLengthOne(numbers);
      const message = `${who} answered HTTP ${response.status}, with no embedding from ${model}. Check its \`url\` and \`embeddings\`.`;
      throw new CountersignError('unavailable', message);
    });
  } finally {
    await upstream.close();
  }
}

function ofLengthOne(numbers: number[]): Float32Array {
  const length = Math.hypot(...numbers) || 1;
  return Float32Array.from(numbers, (number) => number / length);
}
