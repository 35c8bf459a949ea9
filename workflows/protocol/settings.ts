import { z } from 'zod';
import { documentHeader, Host } from './document';
import { Oidc } from './oidc';
import { Text } from './primitives';

const TurnLimit = z.int().min(1).max(10_000);

/** The installation's one `kind: settings` document. An `apply` changes only the fields that it names. */
export const Settings = z.strictObject({
  kind: z.literal('settings'),
  ...documentHeader,
  name: z.literal('settings').default('settings'),
  publicUrl: z
    .url({ protocol: /^https?$/ })
    .nullable()
    .optional(),
  repositories: z.array(Text.min(1)).optional(),
  hosts: z.array(Host).optional(),
  selfApproval: z.boolean().optional().describe('For gates that match no rule'),
  override: z.boolean().optional().describe('Whether an admin may override a gate'),
  timezone: Text.optional().describe("When a budget's day and month begin"),
  concurrency: z
    .strictObject({
      organization: TurnLimit.optional(),
      project: TurnLimit.optional(),
      agent: TurnLimit.optional(),
    })
    .optional()
    .describe('The most turns at once: in all, in one project, and of one agent'),
  oidc: Oidc.nullable().optional(),
});
export type Settings = z.infer<typeof Settings>;

export type SettingsInForce = Required<Omit<Settings, 'kind' | 'version' | 'project' | 'name'>>;

export const defaultSettings: SettingsInForce = {
  publicUrl: null,
  repositories: [],
  hosts: [],
  selfApproval: false,
  override: true,
  timezone: 'UTC',
  concurrency: {},
  oidc: null,
};
