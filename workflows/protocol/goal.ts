import { z } from 'zod';
import { Budget } from './budget';
import { Agent, Provider } from './definitions';
import { documentHeader, Host } from './document';
import { Duration } from './duration';
import { Shortlist } from './fit';
import { Explains, Origin } from './playbook-origin';
import { Digest, GitId, Name, Person, Text, Timestamp, Version } from './primitives';

export const Check = z.strictObject({
  name: Text.min(1).max(200).optional().describe('Left out: the command'),
  run: Text.trim().min(1),
  expect: Text.min(1).max(500).optional().describe('The output must match this RE2 expression'),
  timeout: Duration.optional().describe('Left out: 15m'),
});
export type Check = z.infer<typeof Check>;

export const Workspace = z.strictObject({
  git: Text.min(1)
    .refine(
      (git) => !/^https?:\/\/[^/]*@/.test(git) && !/^[a-z+]+:\/\/[^/@]*:[^/]*@/.test(git),
      "Take the password or token out of the address, and let git's credential helper supply it",
    )
    .optional()
    .describe('A path or URL. Left out: an empty folder'),
  ref: Text.min(1).optional().describe('Left out: HEAD'),
  setup: Text.min(1).optional(),
  network: z.array(Host).default([]),
  write: z.array(Text.min(1)).min(1).optional().describe('Left out: every path'),
});
export type Workspace = z.infer<typeof Workspace>;

export const Risk = z.enum(['low', 'medium', 'high']);

const Share = z.strictObject({
  usd: z.number().nonnegative().max(1_000_000).optional(),
  time: Duration.optional(),
  tokens: z.int().positive().optional(),
  turns: z.int().positive().optional(),
  calls: z.int().positive().optional(),
});

/** A Goal as people write it. */
export const GoalFile = z.strictObject({
  kind: z.literal('goal'),
  ...documentHeader,
  title: Text.trim().min(1).max(500),
  brief: Text.default(''),
  constraints: z.array(Text).default([]),
  domain: Name.default('general'),
  risk: Risk.default('low'),
  agent: Name.optional().describe("Left out: the only one there is, or Fit's choice"),
  fallback: z.array(Name).max(8).default([]),
  arena: z
    .strictObject({
      agents: z
        .array(Name)
        .max(12)
        .refine((names) => names.length !== 1, 'List at least 2 agents, or none for Fit to choose')
        .default([])
        .describe("Left out: Fit's choice"),
      trial: z.boolean().default(false).describe('Each proposer also makes its change'),
      wait: Duration.default('20m').describe('How long each barrier stays open'),
      reason: Text.trim().min(1).max(1000).optional().describe('Why more than four agents'),
    })
    .optional()
    .describe('Several agents propose, instead of `agent`'),
  reviewer: Name.optional().describe('An agent that is no member of the team, or `auto`'),
  repairs: z.int().min(0).max(20).default(2),
  workspace: Workspace.optional(),
  connections: z
    .array(Name)
    .max(20)
    .default([])
    .describe('Credentials that the service may use for this Goal. Agents never see them'),
  capabilities: z
    .array(Text.min(1).max(200))
    .max(200)
    .default([])
    .describe('What agents may ask the kernel for, such as tracker.*'),
  attach: z.array(Text.min(1)).max(100).default([]),
  done: z
    .strictObject({
      checks: z.array(Check).max(50).default([]),
      prefer: z.array(Text).default([]),
    })
    .prefault({}),
  budget: z
    .strictObject({
      usd: z.number().nonnegative().max(1_000_000).default(5),
      time: Duration.default('1h'),
      tokens: z.int().positive().optional(),
      turns: z.int().positive().optional(),
      calls: z.int().positive().optional().describe('Capability calls'),
      perAgent: Share.optional().describe(
        'What each agent may spend of it, after which the next fallback takes over',
      ),
    })
    .prefault({}),
  deadline: Duration.optional(),
  adopt: z
    .array(
      z.strictObject({
        capability: Text.min(1),
        with: z.record(Text, z.json()).default({}),
      }),
    )
    .min(1)
    .max(20)
    .optional()
    .describe('Left out: a new branch, or an export of the files'),
});
export type GoalFile = z.infer<typeof GoalFile>;

export const Attachment = z.object({
  name: Text.regex(/^(?!\.\.?$)[^/\\]{1,255}$/, 'Give a file name with no folder'),
  digest: Digest,
});
export type Attachment = z.infer<typeof Attachment>;

/** Uncommitted changes that are part of the base: `git diff --binary` against that commit. */
export const Dirty = z.object({ commit: GitId, patch: Digest, paths: z.array(Text).optional() });
export type Dirty = z.infer<typeof Dirty>;

/** One who works before the writer, as a saved Contract has it. */
const TeamMember = z.strictObject({
  role: Text.trim().min(1).max(200),
  agent: Name,
  scope: Text.default('').describe('Its part of the work'),
  dependsOn: z.array(Text).default([]).describe('Earlier roles, whose Handoffs it waits for'),
  fallback: z.array(Name).max(20).default([]),
  budget: Share.optional(),
});

/** A Goal as the service takes it: paths are absolute, and files are uploaded. */
export const Submission = GoalFile.extend({
  attach: z.array(Attachment).max(100).default([]),
  dirty: Dirty.optional(),
  team: z.array(TeamMember).max(12).optional(),
});
export type Submission = z.infer<typeof Submission>;

/** What every turn and check starts from. */
export const Base = z.object({
  /** The repository's path or URL; `null` for a Goal that starts from an empty folder. */
  repository: z.string().nullable(),
  /** The branch or tag that `commit` was read from, for people. */
  ref: z.string().nullable(),
  commit: GitId.nullable(),
  dirtyPatch: Digest.nullable(),
  /** The commit's tree, with the uncommitted changes if there are any. */
  tree: GitId,
});
export type Base = z.infer<typeof Base>;

export const RosterEntry = z.object({
  agent: Agent,
  /** The digest of the agent's definition. */
  digest: Digest,
  provider: Provider.nullable(),
});
export type RosterEntry = z.infer<typeof RosterEntry>;

/** A Goal once frozen: the frame of intent against which every later step is checked. */
export const Goal = z.object({
  version: Version,
  id: z.string(),
  requester: Person,
  submittedAt: Timestamp,
  deadlineAt: Timestamp.nullable(),
  /** As submitted, but that an arena which named no agents has Fit's. */
  submission: Submission,
  origin: Origin.optional(),
  explains: Explains.optional(),
  base: Base,
  /** The first choice or the arena's agents, then the fallbacks, then the reviewer. */
  roster: z.array(RosterEntry).min(1),
  reviewer: z.string().nullable().default(null),
  /** Absent if the Goal named all of its agents, and had no arena. */
  shortlist: Shortlist.optional(),
  budget: Budget,
  /** The digest of its CatalogSnapshot. */
  catalog: Digest,
});
export type Goal = z.infer<typeof Goal>;

export const Stage = z.enum([
  'freeze',
  'propose',
  'challenge',
  'bid',
  'select',
  'execute',
  'verify',
  'review',
  'adopt',
  'effect',
  'receipt',
]);
export type Stage = z.infer<typeof Stage>;

export const GoalStatus = z.enum(['running', 'waiting', 'closed']);
export type GoalStatus = z.infer<typeof GoalStatus>;

export const Outcome = z.enum([
  'adopted',
  'partial',
  'unchanged',
  'rejected',
  'failed',
  'abstained',
  'expired',
  'cancelled',
]);
export type Outcome = z.infer<typeof Outcome>;

/** How a Goal ends. A follow-up ends `reverted`, or as its pull request did: `merged` or `closed`. */
export const Ending = z.object({
  outcome: z.enum([...Outcome.options, 'reverted', 'merged', 'closed']),
  reason: z.string(),
});
export type Ending = z.infer<typeof Ending>;
