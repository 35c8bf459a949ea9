import { z } from 'zod';
import { JsonObject } from './capability';
import { Duty } from './duty';
import { Count, Digest, Person, Version } from './primitives';

export const Step = z.object({
  /** The name by which later steps refer to its output. */
  id: z.string().optional(),
  capability: z.string(),
  major: Count,
  /** Whether the step takes back what the same capability did with the same input. */
  undo: z.boolean(),
  /** The step that it takes back. */
  undoes: z.object({ gate: z.string(), index: Count }).optional(),
  /** It only reads, to check something or to feed a later step. */
  readOnly: z.boolean().optional(),
  /** Complete, but for `$from`: every default is filled in and every template evaluated. */
  input: JsonObject,
  /** A short verb phrase that follows "Approve and": `create the branch`. */
  action: z.string(),
  /** One sentence: what will happen, to what. */
  consequence: z.string(),
  target: z.string(),
  reversible: z.boolean(),
  /** As its descriptor says. It is filled in as the plan goes to its gate. */
  destructive: z.boolean().optional(),
  /** What would change: a mail as it will be sent, a diff, a rehearsal's result. It is only text. */
  preview: z.string().optional(),
});
export type Step = z.infer<typeof Step>;

/** The step that sends a remote agent its task. It is in no catalog, so it cannot be granted. */
export const SEND = 'a2a.send';

/** The turn whose Capsule a plan sends to a remote agent. */
export const Send = z.object({
  turn: Count,
  agent: z.string(),
  duty: Duty,
  capsule: Digest,
  /** It asks once more, after an answer that could not be read. */
  again: z.boolean(),
});
export type Send = z.infer<typeof Send>;

export const Plan = z.object({
  version: Version,
  /** What it adopts. An agent's own plan adopts nothing. */
  artifact: Digest.nullable(),
  steps: z.array(Step).min(1),
  /** The state of each pack that has revisions, when the plan was checked. It must still hold. */
  revisions: z.record(z.string(), z.string()).optional(),
  send: Send.optional(),
});
export type Plan = z.infer<typeof Plan>;

/** Read back; accepted with no read-back on offer; did not happen; or cannot be learned. */
export const EffectStatus = z.enum(['confirmed', 'acknowledged', 'failed', 'unknown']);
export type EffectStatus = z.infer<typeof EffectStatus>;

/** What came of one step. One that landed is an Adoption: a real use of the Artifact. */
export const Effect = z.object({
  version: Version,
  /** The gate whose approval allowed it. */
  gate: z.string(),
  artifact: Digest.nullable(),
  index: Count,
  /** It rises only when people say that a step of unknown outcome did not happen. */
  attempt: Count.default(1),
  /** With its `$from` resolved. */
  step: Step,
  status: EffectStatus,
  /** How it was confirmed, or what went wrong. */
  detail: z.string(),
  output: JsonObject,
  /** The people on whose word the status rests, since nothing else could tell. */
  attestedBy: z.array(Person).optional(),
  /** It failed since its target was no longer as planned, so a new plan may succeed. */
  targetMoved: z.boolean().optional(),
});
export type Effect = z.infer<typeof Effect>;

/** What an agent is told of a plan that it committed. */
export const CommitResult = z.object({
  /** The id of its `action` gate. */
  commit: z.string(),
  status: z.enum([
    /** People have yet to decide it, a plan before it, or a step of unknown outcome. */
    'awaiting_approval',
    'in_progress',
    'done',
    /** Some steps landed, and a later one did not. */
    'partial',
    'failed',
    'unknown',
    'rejected',
    'expired',
  ]),
  /** Why it is not `done`. */
  reason: z.string().nullable(),
  /** What those who approved it said. */
  comments: z.array(z.object({ by: z.string(), text: z.string() })).default([]),
  steps: z.array(
    z.object({
      capability: z.string(),
      consequence: z.string(),
      status: z.enum([...EffectStatus.options, 'not_run']),
      detail: z.string(),
      output: JsonObject,
    }),
  ),
  /** Whether `revert` can take back what landed. */
  revertible: z.boolean(),
});
export type CommitResult = z.infer<typeof CommitResult>;
