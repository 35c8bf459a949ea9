import { z } from 'zod';
import { DraftStep, JsonObject, Situation } from './capability';
import { Diagnostic } from './kernel';
import { Count, Digest, GitId, Version } from './primitives';
import { Hit, SearchQuery } from './search';

/** The state of each pack that has revisions, by pack. */
export const Revisions = z.record(z.string(), z.string());
export type Revisions = z.infer<typeof Revisions>;

/** A plan as the agent gave it, or as `revert` made it. */
export const Draft = z.object({ steps: z.array(DraftStep), undoes: z.string().nullable() });
export type Draft = z.infer<typeof Draft>;

/** What a token holds good for. */
export const Binding = z.object({
  plan: z.string(),
  base: GitId,
  revisions: Revisions,
  catalog: Digest,
  grant: Digest,
  lease: z.string(),
});
export type Binding = z.infer<typeof Binding>;

export const Claims = z.object({
  purpose: z.enum(['preview', 'commit']),
  binding: Binding,
  expiresAtMs: Count,
});
export type Claims = z.infer<typeof Claims>;

const entry = <Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) =>
  z.object({ kind: z.literal(kind), ...shape });

const diagnostics = z.array(Diagnostic);

/** One thing that happened in an attempt. A verdict stands beside all that it was reached from. */
export const KernelEntry = z.discriminatedUnion('kind', [
  entry('opened', {
    protocol: Count,
    agent: z.string(),
    capsule: Digest,
    base: GitId,
    catalog: Digest,
    grant: Digest,
    policy: Digest,
    situation: Situation,
    write: z.array(z.string()).nullable(),
  }),
  /** One model call carried the tool list with this digest. */
  entry('toolList', { digest: Digest }),
  entry('searched', {
    query: SearchQuery,
    learned: Digest,
    suspended: z.array(z.string()),
    hits: z.array(Hit),
  }),
  entry('described', { ids: z.array(z.string()) }),
  entry('checked', {
    tool: z.enum(['read', 'propose', 'preview', 'validate', 'revert']),
    draft: Draft,
    digest: Digest,
    suspended: z.array(z.string()),
    callsLeft: Count.nullable(),
    /** The revisions when it was proposed, and now. */
    bound: Revisions,
    revisions: Revisions,
    diagnostics,
  }),
  entry('read', { cite: z.string(), capability: z.string(), input: JsonObject, output: Digest }),
  /** Tokens are recorded by their digests. `signed` is the Plan that a gate would show. */
  entry('issued', { token: Digest, claims: Claims, draft: Digest, signed: Digest.nullable() }),
  entry('presented', { token: Digest, binding: Binding, atMs: Count, diagnostics }),
  /** `commit` is its gate; `null` for a plan that needed none. */
  entry('committed', {
    plan: z.string(),
    commit: z.string().nullable(),
    capabilities: z.array(z.string()),
    status: z.string(),
  }),
  entry('refused', { tool: z.string(), diagnostics }),
  entry('answered', { answer: z.string() }),
]);
export type KernelEntry = z.infer<typeof KernelEntry>;

export type EntryOf<Kind extends KernelEntry['kind']> = Extract<KernelEntry, { kind: Kind }>;

export const KernelEntries = z.object({ version: Version, entries: z.array(KernelEntry) });

/** One attempt at the kernel, as the ledger holds it. */
export const KernelRecord = z.object({
  version: Version,
  turn: Count,
  attempt: Count,
  agent: z.string(),
  /** The digest of its KernelEntries, which a story has no need to load. */
  entries: Digest,
  counts: z.object({ searches: Count, reads: Count, commits: Count, refusals: Count }),
  /** The capabilities that it read or committed. */
  used: z.array(z.string()),
});
export type KernelRecord = z.infer<typeof KernelRecord>;
