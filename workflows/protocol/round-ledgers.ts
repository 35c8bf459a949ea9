import { z } from 'zod';
import { Count, Digest, Timestamp, Version } from './primitives';
import { Collected, Rejection } from './record';
import { Findings, Watermark } from './round';
import { WatchState } from './watch-state';

/** A long list, kept in pieces. Each is a blob that holds a JSON array, compressed with gzip. */
export const Chunks = z.array(z.object({ digest: Digest, count: Count }));
export type Chunks = z.infer<typeof Chunks>;

export const StoredCollected = Collected.extend({ rows: Chunks, unreadable: Chunks });
export type StoredCollected = z.infer<typeof StoredCollected>;

/** One push, as it waits for a Round. */
export const StoredPush = StoredCollected.pick({
  version: true,
  rows: true,
  unreadable: true,
  table: true,
});
export type StoredPush = z.infer<typeof StoredPush>;

/** A line of the evidence ledger: all that a Round's decisions follow from. */
export const RoundEvidence = z.object({
  version: Version,
  round: z.string(),
  definition: Digest,
  at: Timestamp,
  state: WatchState,
  objects: Chunks,
  collected: z.array(StoredCollected),
});
export type RoundEvidence = z.infer<typeof RoundEvidence>;

/** A line of the decision ledger. `state` and `objects` are as if no act were confirmed. */
export const RoundDecisions = z.object({
  version: Version,
  round: z.string(),
  findings: Findings,
  decisions: Chunks,
  rejections: z.array(Rejection),
  acts: Chunks,
  state: WatchState,
  objects: Chunks,
});
export type RoundDecisions = z.infer<typeof RoundDecisions>;

/** What a Round resumes from. Each digest is a blob's. */
export const RoundState = z.object({
  version: Version,
  definition: Digest,
  /** The Watch's, when the Round opened. */
  watermarks: z.record(z.string(), Watermark),
  /** The last of the pushes that it takes. */
  lastPush: Count,
  collected: z.record(z.string(), Digest),
  /** Over its time and the four fields above. */
  fingerprint: Digest.nullable(),
  evidence: Digest.optional(),
  decisions: Digest.optional(),
  executions: Chunks.optional(),
  /** If its Watch has `explain`: the Goal that the closing started, or why it started none. */
  explanation: z.union([z.object({ goal: z.string() }), z.object({ why: z.string() })]).optional(),
});
export type RoundState = z.infer<typeof RoundState>;
