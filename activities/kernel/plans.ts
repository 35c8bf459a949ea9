import type { DraftStep, JsonObject } from '@countersign/workflows/protocol/capability';
import type { Plan } from '@countersign/workflows/protocol/effect';
import { kernelLimits } from '@countersign/workflows/protocol/kernel';
import { z } from 'zod';
import { planUndo } from '../effects/commits';
import { readStory } from '../ledger/chain';
import { checkDraft } from './check-draft';
import { isGated, issueToken } from './issue-token';
import { blame, refusal } from './refusal';
import type { Candidate, Session } from './session';
import { defineTool, PlanId, Steps } from './tool';

export const propose = defineTool({
  name: 'propose',
  description:
    'Checks a plan of steps, and keeps it as a candidate. It changes nothing. Next, preview or validate it.',
  readOnly: true,
  arguments: z.strictObject({ steps: Steps }),
  async run(session, { steps }) {
    const { id, steps: expanded } = await proposeSteps(session, steps);
    return { plan: id, steps: expanded.map(({ capability }) => capability) };
  },
});

export const preview = defineTool({
  name: 'preview',
  description: 'Shows what a plan would change. It changes nothing, and its token cannot commit.',
  readOnly: true,
  arguments: z.strictObject({ plan: PlanId }),
  async run(session, { plan: id }) {
    const { token, plan } = await issueToken(session, candidateOf(session, id), 'preview');
    return { plan: id, token, steps: stepsInWords(plan) };
  },
});

export const validate = defineTool({
  name: 'validate',
  description:
    'Checks a plan in full, and gives the token that commit needs. Give `plan`, or `steps` to propose them as well.',
  readOnly: true,
  arguments: z
    .strictObject({ plan: PlanId.optional(), steps: Steps.optional() })
    .refine(({ plan, steps }) => !plan !== !steps, 'Give either `plan` or `steps`'),
  async run(session, { plan = '', steps }) {
    const candidate = steps ? await proposeSteps(session, steps) : candidateOf(session, plan);
    const { token } = await issueToken(session, candidate, 'commit');
    return { plan: candidate.id, token, gated: isGated(session, candidate) };
  },
});

export const revert = defineTool({
  name: 'revert',
  description: 'Makes a plan that undoes a commit, where that can be done. Validate and commit it.',
  readOnly: false,
  arguments: z.strictObject({ commit: z.string().max(100) }),
  async run(session, { commit }) {
    const { dependencies, request, catalog } = session;
    const story = await readStory(dependencies.db, request.goal.id);
    const undo = await planUndo(catalog, story, commit).catch((error) => {
      throw blame(error, 'NOT_REVERTIBLE', 'commit', 'Propose steps that put it right, or say so.');
    });
    const steps = undo.steps.map(({ capability, input }) => ({ capability, input }));
    const candidate = await checkDraft(session, 'revert', { steps, undoes: commit });
    session.candidates.set(candidate.id, { ...candidate, undo });
    return { plan: candidate.id, steps: stepsInWords(undo) };
  },
});

export function candidateOf({ candidates }: Session, id: string): Candidate {
  const candidate = candidates.get(id);
  if (candidate) return candidate;
  const message = `No plan "${id}" was proposed in this turn.`;
  throw refusal('UNKNOWN_PLAN', 'plan', message, 'Use the `plan` that propose answered.');
}

async function proposeSteps(session: Session, steps: DraftStep[]): Promise<Candidate> {
  const candidate = await checkDraft(session, 'propose', { steps, undoes: null });
  session.candidates.set(candidate.id, candidate);
  return candidate;
}

function stepsInWords({ steps }: Plan): JsonObject[] {
  const room = Math.floor(kernelLimits.pageCharacters / steps.length);
  return steps.map(({ capability, consequence, reversible, preview: text }) => ({
    capability,
    consequence,
    reversible,
    ...(text && { preview: text.length > room ? `${text.slice(0, room)}… (cut)` : text }),
  }));
}
