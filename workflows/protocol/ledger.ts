import { z } from 'zod';
import { Barrier, BarrierEnd, Challenge, Proposal, RoleClaim, TeamBid } from './arena';
import { Artifact } from './artifact';
import { Capsule } from './capsule';
import { Contract, Handoff } from './contract';
import { Effect } from './effect';
import { Evidence, Verification } from './evidence';
import { Decision, Denial, Escalation, Gate, Reminder, VoteRecord } from './gate';
import { Ending, Goal, Submission } from './goal';
import { KernelRecord } from './kernel-record';
import { Explains, Origin } from './playbook-origin';
import { Count, Digest, Person, Timestamp, Version } from './primitives';
import { PullRequestEnd } from './pull-request';
import { Review } from './review';
import { Fault, Turn } from './turn';

const event = <Type extends string, Content extends z.ZodType>(type: Type, content: Content) =>
  z.object({ type: z.literal(type), content });

const Request = z.object({ version: Version, by: Person });

/** Everything that a Goal's chain can record. The content is a blob, named by its digest. */
export const GoalEvent = z.discriminatedUnion('type', [
  event(
    'goal.submitted',
    Request.extend({
      submission: Submission,
      origin: Origin.optional(),
      explains: Explains.optional(),
    }),
  ),
  event('goal.frozen', Goal),
  event('barrier.opened', Barrier),
  event('barrier.closed', BarrierEnd),
  event('proposal.published', Proposal),
  event('challenge.published', Challenge),
  event('role.claimed', RoleClaim),
  event('bid.assembled', TeamBid),
  event('contract.signed', Contract),
  event('handoff.made', Handoff),
  event('review.published', Review),
  event('capsule.sealed', Capsule),
  event('kernel.recorded', KernelRecord),
  event('turn.ended', Turn),
  event('fault.recorded', Fault),
  event('artifact.published', Artifact),
  event('evidence.recorded', Evidence),
  event('tree.verified', Verification),
  event('gate.opened', Gate),
  event('vote.cast', VoteRecord),
  event('vote.voided', VoteRecord),
  event('gate.reminded', Reminder),
  event('gate.escalated', Escalation),
  event('gate.decided', Decision),
  event('effect.denied', Denial),
  event('effect.claimed', Effect.omit({ status: true, detail: true, output: true })),
  event('effect.ended', Effect),
  // `replacedIn` names the Playbook whose next run took its place.
  event('cancel.requested', Request.extend({ replacedIn: z.string().optional() })),
  event('revert.requested', Request),
  event('pull_request.ended', PullRequestEnd),
  event('goal.closed', Ending.extend({ version: Version })),
  event('content.purged', z.object({ version: Version, retention: z.string() })),
]);
export type GoalEvent = z.infer<typeof GoalEvent>;

/** The one event whose content a purge takes. Its link stays. */
export const PURGEABLE_EVENT = 'capsule.sealed';

/** One link of a chain. Its digest is the next link's `previous`. */
export const Link = z.object({
  version: Version,
  chain: z.string(),
  sequence: Count,
  at: Timestamp,
  type: z.string(),
  /** A user's id, or `system`. */
  actor: z.string(),
  content: Digest,
  previous: Digest.nullable(),
});
export type Link = z.infer<typeof Link>;
