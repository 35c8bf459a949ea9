import { z } from 'zod';
import { Link } from './ledger';
import { Count, Digest, Text, Timestamp, Version } from './primitives';
import { STATEMENT_TYPE } from './receipt';

export const CHECKPOINT_CHAIN = 'checkpoints';
export const CHECKPOINT_EVENT = 'checkpoint.signed';
export const CHECKPOINT_PREDICATE_TYPE = 'urn:countersign:checkpoint:v1';

/** The worker's signed word on how far the chains had come that grew since the one before. */
export const Checkpoint = z.object({
  version: Version,
  installation: z.string(),
  /** Its own row's `sequence` and `previous`, so that it holds in no other place. */
  number: z.int().positive(),
  previous: Digest.nullable(),
  at: Timestamp,
  heads: z.array(z.object({ chain: z.string(), sequence: Count, digest: Digest })),
});
export type Checkpoint = z.infer<typeof Checkpoint>;

export const CheckpointStatement = z.object({
  _type: z.literal(STATEMENT_TYPE),
  subject: z.array(z.object({ name: z.string(), digest: z.record(z.string(), z.string()) })),
  predicateType: z.literal(CHECKPOINT_PREDICATE_TYPE),
  predicate: Checkpoint,
});
export type CheckpointStatement = z.infer<typeof CheckpointStatement>;

const Word = Text.min(1).max(320);
const Moment = z.iso.datetime({ offset: true });

export const AuditFilter = z.object({
  since: Moment.optional().describe('Rows from this time on'),
  until: Moment.optional().describe('Rows before this time'),
  actor: Word.optional().describe("A user's email address or id, or `system`"),
  project: Word.optional(),
  type: Word.optional().describe('A type such as `gate.decided`, or its first part: `gate`'),
});
export type AuditFilter = z.infer<typeof AuditFilter>;

/** A link as it is stored. Its fields are loose, since a damaged one must be shown and reported. */
const StoredLink = Link.extend({
  version: z.int(),
  sequence: z.int(),
  content: z.string(),
  previous: z.string().nullable(),
});

export const AuditRow = z.object({
  ...StoredLink.shape,
  digest: z.string(),
  /** These four are for reading. They are worked out from the rest, and no digest covers them. */
  who: z.string(),
  what: z.string(),
  project: z.string().nullable(),
  title: z.string().nullable(),
  /** What `content` is the digest of; `null` if that is missing or damaged. */
  data: z.unknown().optional(),
});
export type AuditRow = z.infer<typeof AuditRow>;

export const AuditPage = z.object({ rows: z.array(AuditRow), next: Count.nullable() });
export type AuditPage = z.infer<typeof AuditPage>;

export const ExportFormat = z.enum(['jsonl', 'csv']);
export type ExportFormat = z.infer<typeof ExportFormat>;

/** A piece of an export. The pieces, end to end, are the file. */
export const ExportPiece = z.object({ text: z.string(), next: z.string().nullable() });
export type ExportPiece = z.infer<typeof ExportPiece>;

/** A line of an export, without its number and checksum. */
export const ExportRecord = z.discriminatedUnion('record', [
  z.object({
    record: z.literal('start'),
    version: Version,
    installation: z.string(),
    at: Timestamp,
    by: z.string(),
    filter: AuditFilter,
    /** Whether it holds every row and Receipt that there was. */
    complete: z.boolean(),
    publicKey: z.string(),
  }),
  AuditRow.extend({ record: z.literal('row') }),
  z.object({ record: z.literal('receipt'), number: z.int(), envelope: z.unknown() }),
  z.object({ record: z.literal('end') }),
]);
export type ExportRecord = z.infer<typeof ExportRecord>;

export const CheckName = z.enum([
  'file',
  'links',
  'contents',
  'checkpoints',
  'receipts',
  'goals',
  'declared',
  'key',
  'schedules',
  'sources',
  'ledgers',
  'closings',
  'decisions',
]);
export type CheckName = z.infer<typeof CheckName>;

export const AuditReport = z.object({
  version: Version,
  /** `unverified`: no check failed, but something could not be checked. */
  result: z.enum(['pass', 'fail', 'unverified']),
  /** The key that signatures were checked with. */
  keyId: z.string().nullable(),
  counts: z.object({ rows: Count, chains: Count, receipts: Count }),
  /** The latest one. Kept elsewhere, its digest later shows that nothing was rolled back. */
  checkpoint: z.object({ number: Count, at: Timestamp, digest: Digest }).nullable(),
  checks: z.array(
    z.object({
      name: CheckName,
      title: z.string(),
      status: z.enum(['pass', 'fail', 'not_applicable']),
      /** The first few, of `problemCount`. */
      problems: z.array(z.string()),
      problemCount: Count,
    }),
  ),
  unverified: z.array(z.string()),
  /** What no check can know. */
  limits: z.array(z.string()),
});
export type AuditReport = z.infer<typeof AuditReport>;
