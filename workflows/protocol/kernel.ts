import { z } from 'zod';

export const KERNEL_PROTOCOL = 1;

const KB = 1024;

/** Past each of these there is a diagnostic that names the limit, or a stated cut. */
export const kernelLimits = {
  argumentBytes: 512 * KB,
  jsonDepth: 64,
  schemaBytes: 256 * KB,
  /** `manifest` holds the granted capabilities in full while they fit in this. */
  inlineCatalogBytes: 12 * KB,
  describedAtOnce: 10,
  /** With macros expanded. */
  steps: 50,
  macroDepth: 4,
  diagnostics: 10,
  pageCharacters: 16_000,
  readCharacters: 1_000_000,
  previewCharacters: 20_000,
  /** One attempt's record: its entries, their size, and the size of the outputs that they name. */
  entries: 5000,
  entryBytes: 8 * KB * KB,
  outputBytes: 32 * KB * KB,
} as const;

export const DiagnosticCode = z.enum([
  'INVALID_JSON',
  'DUPLICATE_KEY',
  'TOO_LARGE',
  'UNKNOWN_TOOL',
  'INVALID_ARGUMENTS',
  'SECRET_IN_INPUT',
  'UNKNOWN_CAPABILITY',
  'DISCOVERY_REQUIRED',
  'NOT_GRANTED',
  'OUT_OF_SCOPE',
  'SUSPENDED',
  'REQUIREMENT_UNMET',
  'NOT_READ_ONLY',
  'WRONG_TYPE',
  'WRONG_UNIT',
  'WRONG_COUNT',
  'INVALID_INPUT',
  'SCHEMA_UNUSABLE',
  'BAD_REFERENCE',
  'REFERENCE_NOT_ALLOWED',
  'CYCLE',
  'TOO_MANY_STEPS',
  'MIXED_PLAN',
  'STALE_BINDING',
  'OVER_BUDGET',
  'REPEATED_PLAN',
  'PRECONDITION_FAILED',
  'UNKNOWN_PLAN',
  'TOKEN_UNKNOWN',
  'TOKEN_PREVIEW_ONLY',
  'TOKEN_MISMATCH',
  'TOKEN_SPENT',
  'TOKEN_EXPIRED',
  'STEP_FAILED',
  'COMMIT_REFUSED',
  'OUTCOME_UNKNOWN',
  'NOT_REVERTIBLE',
  'ONE_WRITE_AT_A_TIME',
  'BUDGET_EXHAUSTED',
  'PAUSED',
  'TURN_ENDED',
  'RECORD_FULL',
  'UNAVAILABLE',
  'INTERNAL',
]);
export type DiagnosticCode = z.infer<typeof DiagnosticCode>;

export const Diagnostic = z.object({
  code: DiagnosticCode,
  /** A place in the call's arguments, such as `steps[1].input.width`. */
  at: z.string(),
  message: z.string(),
  mend: z.string(),
});
export type Diagnostic = z.infer<typeof Diagnostic>;
