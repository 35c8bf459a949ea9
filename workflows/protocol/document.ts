import { z } from 'zod';
import { DEFAULT_PROJECT, Name, Text, Version } from './primitives';

// What every kind of document shares.

export const VariableName = z
  .string()
  .regex(/^[A-Za-z_][A-Za-z0-9_]*$/, 'Give the name of an environment variable, such as MY_KEY');

/** Where the service finds a secret. The value itself is never stored. */
export const SecretReference = z.union(
  [z.strictObject({ env: VariableName }), z.strictObject({ file: Text.min(1) })],
  { error: 'A secret is a reference, never the value: write { env: NAME } or { file: PATH }' },
);
export type SecretReference = z.infer<typeof SecretReference>;

/** YAML reads `[sleep, 5]` and `CI: true` as a number and a boolean; a process takes text. */
export const Word = z.union([Text, z.number().transform(String), z.boolean().transform(String)]);

export const documentHeader = {
  version: Version.default(1),
  project: Name.default(DEFAULT_PROJECT),
};

export const Host = z
  .string()
  .regex(
    /^(?:\*\.)?[A-Za-z0-9](?:[A-Za-z0-9.-]*[A-Za-z0-9])?(?::\d{1,5})?$/,
    'Give HOST or HOST:PORT, with no scheme or path',
  );
