import { JsonObject } from '@countersign/workflows/protocol/capability';
import type { Contract } from '@countersign/workflows/protocol/contract';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Submission } from '@countersign/workflows/protocol/goal';
import { WRITER } from '@countersign/workflows/protocol/member-names';
import { Playbook } from '@countersign/workflows/protocol/playbook';
import type { Inputs } from '@countersign/workflows/protocol/playbook-origin';
import type { PlaybookDraft, SaveRequest } from '@countersign/workflows/protocol/playbook-views';
import { contractIn } from '@countersign/workflows/rules/contract';
import { contractedIn } from '@countersign/workflows/rules/dissent';
import { submittedIn } from '@countersign/workflows/rules/story';
import { usdOf } from '@countersign/workflows/rules/wording';
import { findGoal } from '../goals/lock-goal';
import { readStory } from '../ledger/chain';
import { type Caller, requireRight } from '../people/actor';
import { filledAt } from './goal-template';
import { findPlaybook } from './read-playbooks';
import { literally, mapTexts } from './templates';

/** A finished Goal as a Playbook, with the parts that its Contract gave out. It stores nothing. */
export async function draftPlaybook(
  { db, actor }: Caller,
  { goal: id, name }: SaveRequest,
): Promise<PlaybookDraft> {
  const { project, outcome } = await findGoal(db, id);
  requireRight(actor, 'read', project);
  if (!outcome) {
    const message = `The Goal ${id} has not ended, so it cannot be saved yet. Wait for it with: countersign goal wait ${id}`;
    throw new CountersignError('conflict', message);
  }
  const story = await readStory(db, id);
  const { submission, origin } = submittedIn(story).content;
  const contract = contractIn(story);
  const approach = contractedIn(story)?.proposal.approach;
  const goal = templateOf(contract ? underContract(submission, contract, approach) : submission);
  const notes = [
    outcome !== 'adopted' && `This Goal was not adopted. It ended: ${outcome}.`,
    !contract && 'It signed no Contract, so its agents are saved as it named them.',
    approach &&
      "The arena is not held again. The selected Proposal's approach, in its agent's words, is added to the brief, and its team is kept.",
    contract && !submission.arena && noteOnFit(submission),
    Object.keys(origin?.inputs ?? {}).length > 0 &&
      'Its inputs are kept as defaults, for its commands and its adoption. Its other texts are saved as they were filled in.',
    submission.dirty && 'Its uncommitted changes are left out.',
  ].filter((note) => typeof note === 'string');
  const definition = Playbook.parse({
    kind: 'playbook',
    project,
    name,
    description: `Saved from ${id}`,
    inputs: declared(origin?.inputs ?? {}),
    goal,
  });
  return { definition, notes, replaces: (await findPlaybook(db, { project, name })) !== null };
}

/** Fit chooses anew for each Goal, which a saved name would end unnoticed. */
function noteOnFit({ agent, reviewer }: Submission): string | null {
  const ways = [
    agent === undefined && 'remove `agent` and `fallback`',
    reviewer === 'auto' && 'write `reviewer: auto`',
  ].filter(Boolean);
  if (ways.length === 0) return null;
  return `Those whom Fit chose are saved by name. To let it choose at each run, ${ways.join(', and ')}.`;
}

function underContract(
  { arena, ...submission }: Submission,
  contract: Contract,
  approach: string | undefined,
): Submission {
  const { writer, takeover, reviewer, members } = contract;
  const team = members
    .filter(({ role }) => role !== WRITER)
    .map(({ role, agent, scope, dependsOn, takeover: fallback, budget }) => ({
      role,
      agent,
      scope,
      dependsOn,
      fallback,
      budget: {
        usd: usdOf(budget.microUsd),
        time: `${Math.max(1, Math.ceil(budget.timeMs / 1000))}s`,
        tokens: budget.tokens || undefined,
        turns: budget.turns || undefined,
        calls: budget.calls || undefined,
      },
    }));
  return {
    ...submission,
    agent: writer,
    fallback: takeover,
    reviewer: reviewer ?? undefined,
    team: team.length > 0 ? team : undefined,
    brief: approach
      ? `${submission.brief}\n\nThe approach that was selected:\n${approach}`.trim()
      : submission.brief,
  };
}

/** What looked like a template in the Goal was only text, and stays so. */
function templateOf({ kind, version, project, dirty, ...fields }: Submission): JsonObject {
  const filled = Object.entries(fields).filter(
    ([, value]) => !Array.isArray(value) || value.length > 0,
  );
  const goal = JsonObject.parse(JSON.parse(JSON.stringify(Object.fromEntries(filled))));
  return mapTexts(goal, (text, path) => (filledAt(path) === 'start' ? literally(text) : text));
}

/** A Playbook's Goal may read its inputs in commands and at adoption, so they become defaults. */
function declared(inputs: Inputs): Record<string, object> {
  return Object.fromEntries(
    Object.entries(inputs).map(([name, value]) => [name, { type: typeof value, default: value }]),
  );
}
