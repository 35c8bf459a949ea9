import { text } from 'node:stream/consumers';
import { z } from 'zod';

// What the agents share: the Capsule comes on standard input, and the answer is printed last.

const Rival = z.object({
  id: z.string(),
  assumptions: z.array(z.string()),
  trial: z
    .object({
      diff: z.string(),
      checks: z.array(z.object({ name: z.string(), verdict: z.string() })),
    })
    .nullable(),
});
/** Another agent's Proposal. */
export type Rival = z.infer<typeof Rival>;

const Request = z.object({
  phase: z.string(),
  capsule: z.object({
    goal: z.object({ title: z.string(), brief: z.string() }),
    role: z.string(),
    trial: z.boolean().default(false),
    proposals: z.array(Rival).default([]),
    handoffs: z.array(z.object({ citations: z.array(z.string()) })).default([]),
    comments: z.array(z.unknown()).default([]),
    changedPaths: z.array(z.string()),
  }),
});

export interface Names {
  from: string;
  to: string;
}

export type Task = Names &
  z.infer<typeof Request>['capsule'] & {
    /** The Goal's title and brief. */
    wording: string;
  };

export type Refusal = { cannotProceed: string };
export type Done = { summary: string; citations?: string[] };

export interface Proposal {
  approach: string;
  assumptions: string[];
  risks: string[];
}

export interface Challenge {
  proposal: string;
  kind: 'assumption' | 'missing_evidence' | 'counterexample' | 'alternative' | 'risk';
  about: string;
  claim: string;
}

/** What an agent does in each phase. */
interface Phases {
  propose(task: Task): Proposal | Refusal;
  challenge(task: Task): { challenges: Challenge[] };
  bid?(task: Task): { claims: { role: string; scope: string }[] };
  execute(task: Task): Done | Refusal;
}

const name = '[`\'"]?([\\p{ID_Start}_$][\\p{ID_Continue}$]*)[`\'"]?';
const kind = '(?:\\s+(?:class|function|type|interface|enum|constant|variable|component))?';
const renaming = new RegExp(
  `\\brename(?:\\s+the)?${kind}\\s+${name}${kind}\\s+(?:to|as|into|->|→)\\s+${name}`,
  'iu',
);

export async function takeTurn(phases: Phases): Promise<void> {
  const { phase, capsule } = Request.parse(JSON.parse(await text(process.stdin)));
  const wording = `${capsule.goal.title}\n${capsule.goal.brief}`;
  const [, from, to] = renaming.exec(wording) ?? [];
  const answer =
    from && to && from !== to
      ? answerTo(phase, phases, { ...capsule, from, to, wording })
      : { cannotProceed: 'I only rename. Put "Rename OldName to NewName" in the title or brief.' };
  console.log(JSON.stringify(answer));
}

function answerTo(phase: string, phases: Phases, task: Task): object {
  if (phase === 'execute') return phases.execute(task);
  if (phase === 'challenge') return phases.challenge(task);
  if (phase === 'bid') return phases.bid?.(task) ?? { claims: [] };
  if (phase !== 'propose') return { cannotProceed: `I take no part in the ${phase} phase.` };
  const proposal = phases.propose(task);
  if ('cannotProceed' in proposal) return proposal;
  if (task.trial) phases.execute(task);
  if (task.comments.length > 0) proposal.risks.push('I am a program, and cannot act on comments.');
  return { ...proposal, estimate: { usd: 0 } };
}
