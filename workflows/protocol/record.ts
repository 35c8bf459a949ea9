import { z } from 'zod';
import type { JsonObject } from './capability';
import { Count, Timestamp, Version } from './primitives';

/** Rows are JSON already, and walking 100,000 of them to prove it would double a Round's time. */
const Data = z.custom<JsonObject>((value) => typeof value === 'object' && value !== null);

/** The span that a Round asks a source for. */
export const Window = z.object({ from: Timestamp.nullable(), to: Timestamp });
export type Window = z.infer<typeof Window>;

/** A row that could not become a record. */
export const Rejection = z.object({
  source: z.string(),
  /** Its line in a file, or its place among the items, from 1. */
  line: Count,
  /** The same for all rows with the same fault, such as `no_object` or `ambiguous_date`. */
  code: z.string(),
  text: z.string(),
  /** The start of the row. */
  excerpt: z.string(),
});
export type Rejection = z.infer<typeof Rejection>;

/** Why a source has not answered in full. */
export const Shortcoming = z.object({
  code: z.enum([
    'down',
    'timeout',
    'rate_limited',
    'missing_page',
    'cut_short',
    'unreadable',
    'too_large',
    'stale',
    'short',
    'rejected',
  ]),
  /** One sentence, with what to do about it. */
  text: z.string(),
});
export type Shortcoming = z.infer<typeof Shortcoming>;

/** All that one source gave in one Round. A Round's decisions follow from these alone. */
export const Collected = z.object({
  version: Version,
  source: z.string(),
  window: Window,
  /** With a shortcoming, what arrived before it. */
  rows: z.array(z.object({ line: Count, data: Data })),
  unreadable: z.array(Rejection),
  shortcoming: Shortcoming.nullable(),
  /** Whether the rows came from a table, whose column names ignore case. */
  table: z.boolean(),
  /** When the file or the page last changed, if it says. */
  modifiedAt: Timestamp.nullable(),
  /** What the next collection needs of this one, such as validators and a Retry-After. */
  memo: Data,
});
export type Collected = z.infer<typeof Collected>;

/** The record contract. */
export const WatchRecord = z.object({
  source: z.string(),
  object: z.string(),
  type: z.string(),
  time: Timestamp,
  confidence: z.number(),
  data: Data,
  line: Count,
});
export type WatchRecord = z.infer<typeof WatchRecord>;
