import { z } from 'zod';
import { ROLES } from './roles';

/** The SHA-256 of a blob's bytes, or of an object's RFC 8785 canonical JSON. */
export const Digest = z
  .string()
  .regex(/^sha256:[0-9a-f]{64}$/, 'Give a digest: sha256: followed by 64 hex digits');
export type Digest = z.infer<typeof Digest>;

/** A git commit or tree id. */
export const GitId = z.string().regex(/^(?:[0-9a-f]{40}|[0-9a-f]{64})$/);

export const Name = z
  .string()
  .regex(
    /^[A-Za-z0-9][A-Za-z0-9._-]{0,62}$/,
    'Use up to 63 letters, digits, dots, dashes and underscores, starting with a letter or digit',
  );

export const Timestamp = z.iso.datetime();

export const Version = z.literal(1);

export const Count = z.int().nonnegative();

/** Text that people write. PostgreSQL and canonical JSON hold neither NUL nor a lone surrogate. */
export const Text = z
  .string()
  .refine(
    (text) => !text.includes('\0') && text.isWellFormed(),
    'Remove the NUL or broken Unicode character from this text',
  );

/** Who did something: a person as they were at the time, or the system itself. */
export const Person = z.object({
  id: z.string(),
  email: z.string(),
  name: z.string(),
  groups: z.array(z.string()),
  /** The id of whoever minted the token that they acted through, if that was someone else. */
  mintedById: z.string().optional(),
});
export type Person = z.infer<typeof Person>;

export const Role = z.enum(ROLES);
export type Role = z.infer<typeof Role>;

export const DEFAULT_PROJECT = 'default';

/** A Goal's or a gate's id, as a caller gives it. */
export const Id = Text.min(1).max(100);
