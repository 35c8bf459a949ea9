import { z } from 'zod';
import { Absentee, BarrierKind, Challenge, Proposal, TeamBid, TrialResult } from './arena';
import { Artifact } from './artifact';
import { Contract } from './contract';
import { Evidence } from './evidence';
import { Count, Digest, Timestamp } from './primitives';

// While authors are hidden, every agent's name in these is a stand-in such as `Agent A`.

export const ProposalView = Proposal.omit({ trial: true }).extend({
  digest: Digest,
  trial: TrialResult.extend({
    change: Artifact.extend({ digest: Digest }),
    evidence: z.array(Evidence),
  }).nullable(),
  /** What its agent spent on proposing and on the trial. */
  spent: z.object({ usd: z.number(), tokens: Count, timeMs: Count, unmetered: z.boolean() }),
  standing: z.enum(['open', 'selected', 'lost']),
});
export type ProposalView = z.infer<typeof ProposalView>;

export const BidView = TeamBid.omit({ contract: true }).extend({ contract: Contract });
export type BidView = z.infer<typeof BidView>;

/** One round of an arena. */
export const ArenaView = z.object({
  round: Count,
  barriers: z.array(
    z.object({
      kind: BarrierKind,
      asked: z.array(z.string()),
      answered: z.array(z.string()),
      deadlineAt: Timestamp,
      closedBy: z.enum(['answers', 'deadline']).nullable(),
    }),
  ),
  proposals: z.array(ProposalView),
  challenges: z.array(Challenge),
  bids: z.array(BidView),
  absent: z.array(Absentee),
  /** The RoleClaims that are in no bid, and why. */
  leftOut: z.array(z.object({ agent: z.string(), role: z.string(), reason: z.string() })),
  /** The id of the bid that won. */
  selected: z.string().nullable(),
  authorsHidden: z.boolean(),
});
export type ArenaView = z.infer<typeof ArenaView>;
