import { z } from 'zod';
import { Name, Role, Text, Timestamp } from './primitives';

export { OWNER_EMAIL } from './roles';

/** ASCII only, so that no address can pass for another, or turn into it in lower case. */
export const Email = z
  .string()
  .trim()
  .max(254)
  .regex(/^[A-Za-z0-9._%+'=-]+@[A-Za-z0-9.-]+$/, 'Give an email address, such as ada@example.com')
  .toLowerCase();

export const ProjectOrEvery = z.union([Name, z.literal('*')], {
  error: "Give a project's name, or * for every project",
});

export const Groups = z.array(Name).max(100);

export const DisplayName = Text.trim().min(1).max(100);

export const shortestPassword = 12;

export const Password = Text.max(1000);

export const HeldRole = z.object({ project: z.string(), role: Role });
export type HeldRole = z.infer<typeof HeldRole>;

export const UserView = z.object({
  id: z.string(),
  email: z.string(),
  name: z.string(),
  status: z.enum(['invited', 'active', 'disabled']),
  roles: z.array(HeldRole),
  groups: z.array(z.string()),
  mapped: z
    .object({ roles: z.array(HeldRole), groups: z.array(z.string()) })
    .describe('What single sign-on gave at the last sign-in'),
  manageable: z
    .boolean()
    .describe('Whether you may invite them, disable them or make them a token'),
});
export type UserView = z.infer<typeof UserView>;

export const Invitation = UserView.extend({
  link: z.string().nullable().describe('Works once'),
  whyNoLink: z.string().nullable(),
  selfApproval: z.boolean().describe('Whether people may still approve their own Goals'),
});
export type Invitation = z.infer<typeof Invitation>;

export const TokenView = z.object({
  id: z.string(),
  name: z.string(),
  user: z.string(),
  mintedBy: z.string().nullable().describe('Set when somebody else made it, so it cannot vote'),
  createdAt: Timestamp,
  expiresAt: Timestamp.nullable(),
});
export type TokenView = z.infer<typeof TokenView>;

export const NewToken = TokenView.extend({ token: z.string() });
export type NewToken = z.infer<typeof NewToken>;

export const ProjectView = z.object({ name: z.string(), administered: z.boolean() });
export type ProjectView = z.infer<typeof ProjectView>;
