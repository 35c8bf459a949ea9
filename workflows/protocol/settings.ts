import { z } from 'zod';
import { documentHeader, Host } from './document';
import { Duration, durationMs } from './duration';
import { Oidc } from './oidc';
import { Name, Text } from './primitives';

function isTimeZone(timeZone: string): boolean {
  // Programs disagree on the sign of an offset, and on what an abbreviation such as IST means.
  if (timeZone !== 'UTC' && !/^[A-Za-z]+\/[\w/+-]+$/.test(timeZone)) return false;
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    return true;
  } catch {
    return false;
  }
}

const TimeZone = Text.refine(
  isTimeZone,
  'Give UTC, or a name from the time zone database such as Europe/Berlin or America/New_York',
);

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
  repositories: z
    .array(Text.min(1).max(1000))
    .max(1000)
    .optional()
    .describe('The addresses and paths that Goals may work on. * is one part of a path, ** is any'),
  hosts: z.array(Host).max(1000).optional().describe('The hosts that Goals may reach'),
  selfApproval: z.boolean().optional().describe('For gates that match no rule'),
  override: z.boolean().optional().describe('Whether an admin may override a gate'),
  timezone: TimeZone.optional().describe("When a budget's day and month begin"),
  concurrency: z
    .strictObject({
      organization: TurnLimit.optional(),
      project: TurnLimit.optional(),
      agent: TurnLimit.optional(),
    })
    .optional()
    .describe('The most turns at once: in all, in one project, and of one agent'),
  solvedGoalUsd: z
    .number()
    .positive()
    .max(1_000_000)
    .optional()
    .describe('What a solved Goal is worth. The higher, the sooner Fit pays for a stronger agent'),
  shareFit: z
    .array(Name)
    .max(1000)
    .optional()
    .describe("The projects whose agents' records count in every project"),
  retention: Duration.refine((text) => durationMs(text) >= durationMs('1d'), 'Give 1d or longer')
    .nullable()
    .optional()
    .describe("How long a closed Goal's files and output are kept. With null, for ever"),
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
  solvedGoalUsd: 14,
  shareFit: [],
  retention: null,
  oidc: null,
};

/** The settings in force, defaults included. `oidc` is for admins of every project. */
export const SettingsView = Settings.omit({ kind: true, version: true, project: true, name: true })
  .required()
  .partial({ oidc: true });
export type SettingsView = z.infer<typeof SettingsView>;
