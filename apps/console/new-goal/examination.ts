import type { Submission } from '@countersign/workflows/protocol/goal';
import type { Finding, Preflight } from '@countersign/workflows/protocol/preflight';
import { preflightOf } from '@countersign/workflows/rules/preflight';
import { queryOptions, type UseQueryOptions } from '@tanstack/react-query';
import type { useApiClient } from '../client/api';
import { type Draft, yamlOf } from './draft';

const FRESH_MS = 30_000;

export interface Examination extends Omit<Preflight, 'findings'> {
  /** The draft that it is about. */
  draft: Draft;
  /** `null` if the text is no Goal. */
  goal: Submission | null;
  findings: (Finding & { line?: number | null })[];
}

type Client = ReturnType<typeof useApiClient>;

async function examine(client: Client, draft: Draft): Promise<Examination> {
  const reading = await client.goal.read.mutate({ text: yamlOf(draft) });
  if (reading.goal) {
    const goal = { ...reading.goal, ...draft.carried };
    return { draft, goal, ...(await client.goal.preflight.mutate({ goal })) };
  }
  const findings = reading.problems.map(
    ({ field, ...problem }) =>
      ({ ...problem, topic: 'goal', status: 'refused', field: field || null }) as const,
  );
  return { draft, goal: null, ...preflightOf(findings) };
}

/** A draft's key changes with every edit, and so names its content. */
export function examinationOf(
  client: Client,
  draft: Draft,
): UseQueryOptions<Examination, Error, Examination, string[]> {
  return queryOptions({
    queryKey: ['examination', draft.key],
    queryFn: () => examine(client, draft),
    // What refused it may have been mended elsewhere.
    staleTime: ({ state }) => (state.data?.verdict === 'refused' ? 0 : FRESH_MS),
    gcTime: 0,
    retry: false,
    meta: { immutable: true },
  });
}
