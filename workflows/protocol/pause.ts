import { z } from 'zod';
import { DEFAULT_PROJECT, Name, Text, Timestamp } from './primitives';
import { ScopeName } from './wider-budget';

export const PauseTarget = z.object({
  scope: ScopeName.default('organization'),
  project: Name.default(DEFAULT_PROJECT).describe('The project of an agent, a Playbook or a Watch'),
});
export type PauseTarget = z.infer<typeof PauseTarget>;

export const PauseRequest = PauseTarget.extend({ reason: Text.trim().max(500).default('') });
export type PauseRequest = z.infer<typeof PauseRequest>;

export const PauseView = z.object({
  scope: z.string(),
  /** `null` for the organization. */
  project: z.string().nullable(),
  reason: z.string(),
  by: z.string(),
  pausedAt: Timestamp,
  /** Who paused what, and why, in a sentence. */
  text: z.string(),
  canResume: z.boolean(),
});
export type PauseView = z.infer<typeof PauseView>;

export const PauseChange = z.object({
  /** `false` if it was so already. */
  changed: z.boolean(),
  /** Those in force now that the caller can see. */
  pauses: z.array(PauseView),
});
export type PauseChange = z.infer<typeof PauseChange>;
