import { z } from 'zod';
import { Descriptor, DraftStep, JsonObject } from './capability';
import { isLoopbackHost } from './channel';
import { documentHeader, SecretReference, VariableName, Word } from './document';
import { Duration } from './duration';
import { Count, Digest, Text, Timestamp, Version } from './primitives';

const ToolName = Text.min(1).max(200);
const Value = z.union([Word, SecretReference]);
const HeaderName = z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, 'Give a header name: X-Api-Key');

const Server = z
  .strictObject({
    command: z
      .array(Word, { error: 'Give the program and its arguments as a list: [node, ./server.js]' })
      .min(1)
      .optional(),
    env: z.record(VariableName, Value).optional(),
    url: z
      .url({ protocol: /^https?$/, error: 'Give an http or https address' })
      .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), 'Put the secret in `token` or `headers`')
      .optional(),
    headers: z.record(HeaderName, Value).optional(),
    token: SecretReference.optional().describe('Sent as Authorization: Bearer'),
  })
  .superRefine((server, context) => {
    const complain = (path: string[], message: string): void =>
      context.addIssue({ code: 'custom', path, message });
    if (!server.command === !server.url) complain([], 'Give either `command` or `url`');
    if (server.url && server.env) complain(['env'], 'This goes with `command`. Use `headers`');
    for (const field of ['headers', 'token'] as const) {
      if (server.command && server[field]) complain([field], 'This goes with `url`. Use `env`');
    }
    const values = [server.token, ...Object.values(server.headers ?? {})];
    const plain = /^http:\/\/(\[[^\]]*\]|[^/:?#]*)/i.exec(server.url ?? '')?.[1];
    if (plain && !isLoopbackHost(plain) && values.some((value) => typeof value === 'object')) {
      complain(['url'], 'A secret is never sent unencrypted. Use https');
    }
    for (const [name, value] of Object.entries(server.headers ?? {})) {
      if (!/^(?:authorization|cookie|(?:x-)?api-key)$/i.test(name) || typeof value !== 'string')
        continue;
      const message =
        'A secret is a reference, never the value: write { env: NAME } or { file: PATH }';
      complain(['headers', name], message);
    }
  });

/** The admin's word on one tool. Whatever is left out takes the most careful value. */
export const Classification = z.strictObject({
  destructive: z.boolean().optional().describe('Left out: true, unless it is read-only'),
  external: z.boolean().optional().describe('Left out: true'),
  retry: Descriptor.shape.retry.optional().describe('Left out: never'),
  deprecated: Text.min(1).max(500).optional().describe('What to use instead'),
  undo: z
    .strictObject({
      tool: ToolName,
      input: JsonObject.default({}).describe('May hold { $from: input.FIELD } or output.FIELD'),
    })
    .optional(),
  dryRun: Text.min(1).optional().describe('The argument that, if true, makes it change nothing'),
  inputs: z.array(JsonObject).max(20).optional().describe('Example inputs, shown to agents'),
  category: Text.min(1).max(100).optional().describe("Left out: the pack's name"),
  tags: z.array(Text.min(1).max(100)).max(20).optional(),
});
export type Classification = z.infer<typeof Classification>;

export const Macro = z.strictObject({
  description: Text.min(1).max(2000),
  input: JsonObject.default({ type: 'object' }).describe('A JSON Schema'),
  steps: z.array(DraftStep).min(1).max(50),
});
export type Macro = z.infer<typeof Macro>;

/** What `apply` found. It is part of the definition, and so of what a `change` gate approves. */
export const Pinned = z.strictObject({
  digest: Digest,
  capabilities: Count,
  /** Against the version before. */
  changes: z.array(z.string()),
  warnings: z.array(z.string()),
});
export type Pinned = z.infer<typeof Pinned>;

export const Pack = z.strictObject({
  kind: z.literal('pack'),
  ...documentHeader,
  name: z
    .string()
    .regex(
      /^[A-Za-z0-9][\w-]{0,62}$/,
      'Use up to 63 letters, digits, dashes and underscores, starting with a letter or digit',
    ),
  description: Text.max(500).optional(),
  major: z.int().min(1).default(1).describe('Raise it for a change that breaks callers'),
  mcp: Server,
  timeout: Duration.optional().describe('For starting, and for each call. Left out: 45s'),
  readOnly: z.array(ToolName).default([]).describe('Tools that change nothing, and never ask'),
  exclude: z.array(ToolName).default([]).describe('Tools to leave out of the catalog'),
  tools: z.record(ToolName, Classification).default({}),
  examples: z
    .record(ToolName, z.array(Text.min(1).max(2000)))
    .default({})
    .describe('Requests that each tool answers, for search'),
  macros: z.record(ToolName, Macro).default({}),
  revision: ToolName.optional().describe("The read-only tool that gives the pack's revision"),
  rehearsal: z.boolean().optional().describe('The server can try calls on a scratch copy'),
  pinned: Pinned.optional().describe('Written by `apply`, which ignores what is given here'),
});
export type Pack = z.infer<typeof Pack>;

/** All that the installation signs of a pack. */
export const PackVersion = z.object({
  version: Version,
  pack: Pack,
  /** The digest of each tool as its server listed it. */
  tools: z.array(z.object({ name: z.string(), digest: Digest })),
  descriptors: z.array(Descriptor),
});
export type PackVersion = z.infer<typeof PackVersion>;

export const SignedPack = z.object({
  version: Version,
  /** The digest of its PackVersion. */
  content: Digest,
  keyId: z.string(),
  signature: z.string(),
});
export type SignedPack = z.infer<typeof SignedPack>;

export const PackView = z.object({
  name: z.string(),
  description: z.string().nullable(),
  source: z.enum(['built-in', 'command', 'url']),
  major: Count,
  capabilities: Count,
  /** Of the signed version. `null` for a built-in pack, and for one whose tools are not pinned yet. */
  digest: Digest.nullable(),
  /** The id of the key that signed it. A worker verifies the signature before each use. */
  signedBy: z.string().nullable(),
  appliedAt: Timestamp.nullable(),
  /** Its server was approved, and its tools are pinned when it is applied again. */
  awaitsApply: z.boolean(),
  changes: z.array(z.string()),
  warnings: z.array(z.string()),
  suspended: z.array(
    z.object({ id: z.string(), reason: z.enum(['changed', 'vanished']), since: Timestamp }),
  ),
});
export type PackView = z.infer<typeof PackView>;
