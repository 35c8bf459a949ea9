import { z } from 'zod';
import { Host, SecretReference, VariableName, Word } from './document';
import { Duration } from './duration';
import { Name, Text } from './primitives';
import { Cel, Signature } from './trigger';

const Address = Text.regex(/^https?:\/\/[^\s/]/i, 'Give an http or https address').refine(
  (url) => !/^[^/]*\/\/[^/]*@/.test(url),
  'Put the secret in `headers`, not in the address',
);

const request = {
  url: Address,
  headers: z.record(Text.min(1), z.union([Word, SecretReference])).default({}),
};

// Piped, so that a mistake in a signature is told as that, and not as a field that `{}` lacks.
const Unsigned = z.record(z.string(), z.never()).pipe(z.strictObject({}));

export const SourceKind = z.enum(['http', 'feed', 'file', 'command', 'push']);
export type SourceKind = z.infer<typeof SourceKind>;

/** Where a Watch looks. */
export const Source = z
  .strictObject({
    name: Name,
    http: z
      .strictObject({
        ...request,
        items: Cel.optional().describe('The rows, over `body`. Left out: the body is the list'),
        next: Cel.optional().describe("The next page's address. Left out: the Link header's"),
        total: Cel.optional().describe('How many rows all pages hold, to prove none is missing'),
      })
      .optional(),
    feed: z
      .union([Address, z.strictObject(request)])
      .optional()
      .describe('RSS or Atom'),
    file: Text.min(1).optional().describe('CSV, TSV, JSON or JSON Lines'),
    command: z
      .union([Text.min(1), z.array(Word).min(1)])
      .optional()
      .describe('It prints what a file would hold'),
    env: z.record(VariableName, z.union([Word, SecretReference])).optional(),
    network: z.array(Host).max(100).optional().describe('The hosts that a command may reach'),
    mounts: z.array(Text.min(1)).max(100).optional().describe('What a command may read'),
    push: z
      .union([z.literal(true), Unsigned, Signature])
      .optional()
      .describe('`true` takes rows through the API. A signature also takes them by webhook'),
    lookup: z.boolean().default(false).describe('Its rows are lookups.NAME, and no records'),
    record: z
      .strictObject({
        object: Cel,
        type: Cel.optional().describe("Left out: the source's name"),
        time: Cel.optional().describe('Left out: when it was collected'),
        confidence: Cel.optional().describe('From 0 to 1. Left out: 1'),
      })
      .optional(),
    maxAge: Duration.optional().describe('It is stale when its newest record is older'),
    minRecords: z.int().nonnegative().optional().describe('It is short when it gives fewer'),
    window: Duration.optional().describe(
      'Rows of one object and type within this span are one record. Left out: the whole Round',
    ),
    optional: z.boolean().default(false).describe('Coverage does not depend on it'),
    timeout: Duration.optional().describe('Left out: 30s'),
    dates: z.enum(['day-first', 'month-first']).optional().describe('How to read 03/04/2026'),
    decimal: z.enum(['point', 'comma']).optional().describe('How to read 1,234 and 1.234'),
    encoding: Text.min(1).max(40).optional().describe('Such as windows-1250. Left out: detected'),
  })
  .refine(
    (source) => SourceKind.options.filter((kind) => source[kind]).length === 1,
    'Give exactly one of `http`, `feed`, `file`, `command` and `push`',
  );
export type Source = z.infer<typeof Source>;

export function kindOfSource(source: Source): SourceKind {
  return SourceKind.options.find((kind) => source[kind]) ?? 'push';
}
