import { z } from 'zod';
import { GoalStatus, Outcome } from './goal';
import { PauseView } from './pause';
import { InputType, Overlap, Playbook } from './playbook';
import { Cause, Inputs, InputValue } from './playbook-origin';
import { Count, DEFAULT_PROJECT, Digest, Id, Name, Text, Timestamp } from './primitives';

export const PlaybookAddress = z.object({ name: Name, project: Name.default(DEFAULT_PROJECT) });
export type PlaybookAddress = z.infer<typeof PlaybookAddress>;

export const RunStatus = z.enum(['started', 'queued', 'skipped']);
export type RunStatus = z.infer<typeof RunStatus>;

/** One request to start a Playbook, and what came of it. */
export const PlaybookRun = z.object({
  id: z.string(),
  project: z.string(),
  playbook: z.string(),
  /** The version that was in force; `null` if there was none. */
  version: Count.nullable(),
  digest: Digest.nullable(),
  key: z.string(),
  cause: Cause,
  inputs: Inputs,
  status: RunStatus,
  goal: z.string().nullable(),
  /** Why it was skipped, or what it waits for. */
  reason: z.string().nullable(),
  askedAt: Timestamp,
});
export type PlaybookRun = z.infer<typeof PlaybookRun>;

export const PlaybookRunView = PlaybookRun.extend({
  /** The cause in words, such as `its schedule, for 2026-03-01T01:30:00.000Z`. */
  startedBy: z.string(),
  /** Its Goal as it stands now. */
  progress: z
    .object({
      title: z.string(),
      url: z.string(),
      status: GoalStatus,
      outcome: Outcome.nullable(),
      reason: z.string().nullable(),
      usd: z.number(),
    })
    .nullable(),
});
export type PlaybookRunView = z.infer<typeof PlaybookRunView>;

export const RunsRequest = PlaybookAddress.extend({
  status: RunStatus.optional(),
  offset: Count.default(0),
  limit: z.int().min(1).max(500).default(50),
});
export type RunsRequest = z.infer<typeof RunsRequest>;

export const PlaybookRuns = z.object({ runs: z.array(PlaybookRunView), total: Count });
export type PlaybookRuns = z.infer<typeof PlaybookRuns>;

export const RunRequest = PlaybookAddress.extend({
  inputs: z.record(Text, z.json()).default({}).describe("Text is converted to each input's type"),
  key: Text.min(1).max(200).optional().describe('The same key gives the same run'),
});
export type RunRequest = z.infer<typeof RunRequest>;

export const InputView = z.object({
  name: z.string(),
  type: InputType,
  description: z.string().nullable(),
  /** `null` if it is required. */
  default: InputValue.nullable(),
  options: z.array(InputValue).nullable(),
  /** The environment variable that holds it. */
  variable: z.string(),
});
export type InputView = z.infer<typeof InputView>;

export const TriggerView = z.object({
  kind: z.enum(['cron', 'webhook', 'after']),
  text: z.string(),
  when: z.string().nullable(),
  nextAt: Timestamp.nullable(),
  /** Where a webhook is sent. */
  url: z.string().nullable(),
});
export type TriggerView = z.infer<typeof TriggerView>;

export const PlaybookSummary = z.object({
  project: z.string(),
  name: z.string(),
  description: z.string().nullable(),
  url: z.string(),
  version: Count,
  overlap: Overlap,
  triggers: z.array(TriggerView),
  /** The earliest slot of its schedules. While it is paused, that slot is skipped. */
  nextAt: Timestamp.nullable(),
  paused: PauseView.nullable(),
  lastRun: PlaybookRunView.nullable(),
  canRun: z.boolean(),
});
export type PlaybookSummary = z.infer<typeof PlaybookSummary>;

export const PlaybookView = PlaybookSummary.extend({
  definition: Playbook,
  digest: Digest,
  /** The email address of whoever applied it, in whose name triggers start Goals. */
  owner: z.string().nullable(),
  inputs: z.array(InputView),
  /** The newest first. */
  versions: z.array(
    z.object({ version: Count, digest: Digest, by: z.string().nullable(), appliedAt: Timestamp }),
  ),
  openGoals: Count,
  queued: Count,
  failuresInARow: Count,
  canEdit: z.boolean(),
});
export type PlaybookView = z.infer<typeof PlaybookView>;

export const SaveRequest = z.object({ goal: Id, name: Name });
export type SaveRequest = z.infer<typeof SaveRequest>;

/** A definition to apply. Nothing has been stored. */
export const PlaybookDraft = z.object({
  definition: Playbook,
  /** What of the Goal it leaves out, or changes. */
  notes: z.array(z.string()),
  /** Whether a Playbook has this name already. */
  replaces: z.boolean(),
});
export type PlaybookDraft = z.infer<typeof PlaybookDraft>;
