import type { GoalRow, Transaction } from '@countersign/prisma/client';
import type { Budget } from '@countersign/workflows/protocol/budget';
import { isMetered } from '@countersign/workflows/protocol/definitions';
import type { Step } from '@countersign/workflows/protocol/effect';
import type { GateRequest } from '@countersign/workflows/protocol/gate';
import type { Goal } from '@countersign/workflows/protocol/goal';
import { Facts } from '@countersign/workflows/protocol/policy';
import type { Person } from '@countersign/workflows/protocol/primitives';
import type { DefinitionChange } from '@countersign/workflows/protocol/views';
import { reviewOf } from '@countersign/workflows/rules/dissent';
import { agentBehind } from '@countersign/workflows/rules/gate-request';
import { arenaFacts } from '@countersign/workflows/rules/selection-choice';
import {
  artifactIn,
  frozenIn,
  requesterIn,
  type Story,
  verificationOf,
} from '@countersign/workflows/rules/story';
import { parameterFacts } from '@countersign/workflows/rules/watch/parameters';
import { usdOf } from '@countersign/workflows/rules/wording';
import { budgetOf, readSpend } from '../budgets/spend';
import { defaultAdoption } from '../packs/built-in';
import { readSnapshot } from '../packs/catalog';
import { canonicalRepository } from '../settings/repositories';

type Adoption = Extract<Facts, { gate: 'adopt' }>['variables'];

/** What rules may know about a frozen Goal's request. */
export async function factsOfGoal(
  tx: Transaction,
  row: GoalRow,
  story: Story,
  request: GateRequest,
): Promise<Facts> {
  const frozen = frozenIn(story).content;
  // A revert is judged by who asks for it, and not by who submitted the Goal.
  const goal = goalFacts({ ...frozen, requester: requesterIn(story) }, budgetOf(row));
  const agent = agentFacts(frozen, agentBehind(story, request));
  const spent = amountsOf(await readSpend(tx, row));
  const shared = { goal, agent, spent };
  switch (request.kind) {
    case 'submit':
      return factsOfSubmission(frozen);
    case 'select': {
      const arena = arenaFacts(story, request);
      return { version: 1, gate: 'select', variables: { goal, arena, spent } };
    }
    case 'adopt': {
      const plan = await planFacts(tx, frozen, request.plan.steps);
      const variables = { ...shared, ...workFacts(story, request), plan };
      return { version: 1, gate: 'adopt', variables };
    }
    case 'action': {
      const plan = await planFacts(tx, frozen, request.plan.steps);
      return { version: 1, gate: 'action', variables: { ...shared, plan } };
    }
    case 'unknown': {
      const plan = await planFacts(tx, frozen, [request.step]);
      return { version: 1, gate: 'unknown', variables: { ...shared, plan } };
    }
    case 'question':
      return { version: 1, gate: 'question', variables: shared };
    case 'budget': {
      const raise = { dimension: request.dimension, ...amountsOf(request.to) };
      return { version: 1, gate: 'budget', variables: { ...shared, raise } };
    }
    default:
      throw new Error('This request is not about a Goal');
  }
}

/** What is known of a `select` gate that has yet to open. */
export function factsBeforeSelection(row: GoalRow, goal: Goal): Facts {
  const variables = { goal: goalFacts(goal, budgetOf(row)) };
  return Facts.parse({ version: 1, gate: 'select', variables });
}

export function factsOfSubmission(goal: Goal): Facts {
  const variables = { goal: goalFacts(goal, goal.budget), agent: agentFacts(goal, undefined) };
  return { version: 1, gate: 'submit', variables };
}

/** What rules may know about an `apply` or a `delete`. */
export function factsOfChange({
  project,
  by,
  changes,
  suggested = false,
}: {
  project: string;
  by: Person;
  changes: DefinitionChange[];
  suggested?: boolean;
}): Facts {
  const real = changes.filter(({ change }) => change !== 'unchanged');
  const nameOf = ({ kind, name }: DefinitionChange): string => `${kind}/${name}`;
  const change = {
    project,
    by: { email: by.email, groups: by.groups },
    kinds: [...new Set(real.map(({ kind }) => kind))],
    names: real.map(nameOf),
    deleted: real.filter((each) => each.change === 'deleted').map(nameOf),
    suggested,
    ...parameterFacts(real),
  };
  return { version: 1, gate: 'change', variables: { change } };
}

function goalFacts(goal: Goal, budget: Budget): Adoption['goal'] {
  const { id, requester, submission, base, roster } = goal;
  const { project, title, domain, risk, workspace, adopt, done } = submission;
  return {
    id,
    project,
    title,
    domain,
    risk,
    playbook: goal.origin?.playbook ?? '',
    watch: (goal.origin ?? goal.explains)?.watch ?? '',
    requester: { email: requester.email, groups: requester.groups },
    repository: base.repository ? (canonicalRepository(base.repository) ?? base.repository) : '',
    ref: base.ref ?? '',
    dirty: base.dirtyPatch !== null,
    hosts: (workspace?.network ?? []).map((host) => host.toLowerCase()),
    agents: roster.map(({ agent }) => agent.name),
    capabilities: (adopt ?? defaultAdoption(goal)).map(({ capability }) => capability),
    granted: submission.capabilities,
    checks: done.checks.map(({ run }) => run),
    budget: amountsOf(budget),
  };
}

/** Before any turn has ended, the Goal's first choice. */
function agentFacts({ roster }: Goal, name: string | undefined): Adoption['agent'] {
  const entry = name === undefined ? roster[0] : roster.find(({ agent }) => agent.name === name);
  if (!entry) throw new Error(`The agent "${name}" is not on the Goal's roster`);
  const { agent } = entry;
  return {
    name: agent.name,
    adapter: agent.adapter,
    profile: agent.profile ?? '',
    provider: agent.provider ?? '',
    model: agent.model ?? '',
    sandboxed: agent.sandbox !== 'none' && agent.adapter !== 'a2a',
    metered: isMetered(agent),
  };
}

function workFacts(
  story: Story,
  { plan, checks, editedTests, review, dissent = [] }: Extract<GateRequest, { kind: 'adopt' }>,
): Pick<Adoption, 'checks' | 'review' | 'change'> {
  const preferences = reviewOf(story, plan.artifact)?.preferences ?? [];
  const files = artifactIn(story, plan.artifact)?.files ?? [];
  const pathsThatWere = (how: string): string[] =>
    files.filter(({ change }) => change === how).map(({ path }) => path);
  return {
    checks: {
      names: checks.map(({ name }) => name),
      passed: checks.length > 0 && checks.every(({ after }) => after === 'passed'),
      passedBefore: checks.length > 0 && checks.every(({ before }) => before === 'passed'),
      editedTests,
      rewritten: verificationOf(story, plan.artifact)?.rewritten ?? [],
    },
    review: {
      reviewer: review?.reviewer ?? '',
      verdict: review?.verdict ?? 'none',
      unmet: preferences.filter(({ met }) => met === false).map(({ preference }) => preference),
      dissent: dissent.length,
    },
    change: {
      paths: files.map(({ path }) => path),
      added: pathsThatWere('added'),
      deleted: pathsThatWere('deleted'),
      additions: files.reduce((sum, file) => sum + file.additions, 0),
      deletions: files.reduce((sum, file) => sum + file.deletions, 0),
      binary: files.some(({ binary }) => binary),
    },
  };
}

/** A capability that the catalog does not describe counts as destructive and external. */
async function planFacts(tx: Transaction, goal: Goal, steps: Step[]): Promise<Adoption['plan']> {
  const { descriptors } = await readSnapshot(tx, goal.catalog);
  const used = steps.map((step) => descriptors.find(({ id }) => id === step.capability));
  return {
    capabilities: steps.map(({ capability }) => capability),
    targets: steps.map(({ target }) => target),
    reversible: steps.every(({ reversible, readOnly }) => reversible || readOnly),
    undo: steps.some(({ undo }) => undo),
    destructive: used.some(
      (descriptor, at) => descriptor?.destructive ?? steps[at]?.destructive ?? true,
    ),
    external: used.some((descriptor) => descriptor?.external ?? true),
    steps: steps.map(({ capability, target, readOnly = false, input }) => ({
      capability,
      target,
      readOnly,
      input,
    })),
  };
}

function amountsOf({
  microUsd,
  tokens,
  timeMs,
  turns,
  calls,
}: Pick<Budget, 'microUsd' | 'tokens' | 'timeMs' | 'turns' | 'calls'>): Adoption['spent'] {
  // No limit is the greatest one, so that `goal.budget.turns <= 10` is false of it.
  const unlimited = Number.MAX_SAFE_INTEGER;
  return {
    usd: usdOf(microUsd),
    tokens: tokens ?? unlimited,
    minutes: timeMs / 60_000,
    turns: turns ?? unlimited,
    calls: calls ?? unlimited,
  };
}
