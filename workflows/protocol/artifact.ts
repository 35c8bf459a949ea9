import { z } from 'zod';
import { Count, Digest, GitId, Version } from './primitives';

/** One changed path. A rename is a deletion and an addition, so both ends are judged. */
export const FileChange = z.object({
  path: z.string(),
  change: z.enum(['added', 'modified', 'deleted']),
  binary: z.boolean(),
  additions: Count,
  deletions: Count,
});
export type FileChange = z.infer<typeof FileChange>;

/** Blobs: a document, table or image as it was and as it is. `null` where there is no such file. */
export const Preview = z.object({
  path: z.string(),
  before: Digest.nullable(),
  after: Digest.nullable(),
});
export type Preview = z.infer<typeof Preview>;

/** A base plus a tree, whether or not the agent committed. */
export const Artifact = z.object({
  version: Version,
  /** `file` when the Goal has no repository. */
  type: z.enum(['patch', 'file']),
  agent: z.string(),
  turn: Count,
  /** The agent's own words. */
  summary: z.string(),
  baseTree: GitId,
  tree: GitId,
  files: z.array(FileChange),
  /** A blob: a git pack of the objects that `tree` has and the base lacks. */
  pack: Digest,
  /** A blob: the unified diff, for showing. */
  diff: Digest,
  diffCut: z.boolean(),
  /** A blob: the whole change for `git apply`, where `diff` is cut or leaves binary files out. */
  patch: Digest.optional(),
  /** For showing the files that the diff does not hold whole. */
  previews: z.array(Preview).optional(),
});
export type Artifact = z.infer<typeof Artifact>;
