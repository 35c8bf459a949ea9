import type { Transaction } from '@countersign/prisma/client';
import type { Descriptor } from '@countersign/workflows/protocol/capability';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Goal } from '@countersign/workflows/protocol/goal';
import { Facts, type Rule } from '@countersign/workflows/protocol/policy';
import { matchesPattern } from '@countersign/workflows/rules/applicability';
import { writesOutside } from '@countersign/workflows/rules/plan-check';
import type { ASTNode } from '@marcbachmann/cel-js';
import { didYouMean } from '../documents/did-you-mean';
import { nodesOf, pathOf } from '../expressions/syntax';
import { compileCondition } from '../policy/condition';
import { factsOfSubmission } from '../policy/facts';
import { judgeBy } from '../policy/judge';
import { readPolicies } from '../policy/read-policies';

/** Refuses a pattern under `capabilities` that could never be of use. */
export async function preflightGrant(
  db: Transaction,
  goal: Goal,
  all: Descriptor[],
): Promise<void> {
  const { capabilities: patterns } = goal.submission;
  if (patterns.length === 0) return;
  const whyDenied = await certainDenials(db, goal);
  for (const pattern of patterns) {
    const matches = all.filter(({ id }) => matchesPattern(pattern, id));
    const [first] = matches;
    if (!first) {
      const message = `"${pattern}" under \`capabilities\` matches nothing in the catalog. ${suggestion(pattern, all)}See what there is with \`countersign catalog search\`, or ask an admin to apply its pack.`;
      throw new CountersignError('refused', message);
    }
    if (!matches.every(whyDenied)) continue;
    const message = `No plan could use "${pattern}", which is under \`capabilities\`. ${whyDenied(first)} Remove it from the Goal, or ask an admin about the rule.`;
    throw new CountersignError('refused', message);
  }
}

function suggestion(pattern: string, all: Descriptor[]): string {
  const ids = all.map(({ id }) => id);
  const wholePacks = [...new Set(ids.map((id) => `${id.split('.')[0]}.*`))];
  const withoutPack = ids.find((id) => id.endsWith(`.${pattern}`));
  if (withoutPack) return `Did you mean "${withoutPack}"? `;
  return (
    didYouMean(pattern, [...wholePacks, ...ids]) ||
    didYouMean(`${pattern.split('.')[0]}.*`, wholePacks)
  );
}

/** Why every plan with a capability would be denied; `null` if one might not be. */
async function certainDenials(
  db: Transaction,
  goal: Goal,
): Promise<(descriptor: Descriptor) => string | null> {
  const policies = (await readPolicies(db)).map(({ policy, version }) => ({
    policy: { ...policy, rules: policy.rules.filter(deniesLargerPlansToo) },
    version,
  }));
  const { variables } = factsOfSubmission(goal);
  return (descriptor) => {
    if (!writesOutside(descriptor)) return null;
    const { id, macro, destructive, external, reversible } = descriptor;
    const capabilities = macro?.map(({ capability }) => capability) ?? [id];
    const plan = { capabilities, destructive, external, reversible };
    const facts = Facts.parse({ version: 1, gate: 'action', variables: { ...variables, plan } });
    const verdict = judgeBy(policies, {
      project: goal.submission.project,
      facts,
      selfApproval: false,
    });
    return verdict.effect === 'deny' ? verdict.reason : null;
  };
}

function deniesLargerPlansToo({ effect, gates, when }: Rule): boolean {
  if (effect !== 'deny' || !gates.includes('action')) return false;
  return when === undefined || staysTrue(compileCondition(when, 'action').ast);
}

/** Whether a condition that is true of one step is true of every plan that holds the step. */
function staysTrue(node: ASTNode): boolean {
  const names = (it: ASTNode, ...fields: string[]): boolean =>
    fields.some((field) => pathOf(it)?.join('.') === `plan.${field}`);
  if (isSettled(node) || names(node, 'destructive', 'external')) return true;
  switch (node.op) {
    case '&&':
    case '||':
      return node.args.every(staysTrue);
    case '!_':
      return names(node.args, 'reversible');
    case 'in':
      return isSettled(node.args[0]) && names(node.args[1], 'capabilities');
    case 'rcall':
      return (
        node.args[0] === 'exists' &&
        names(node.args[1], 'capabilities') &&
        node.args[2].every(isSettled)
      );
    default:
      return false;
  }
}

/** A fallback may take over, and a budget may be raised. */
function isSettled(node: ASTNode): boolean {
  const varies = /^(?:plan|spent|agent|goal\.budget)$/;
  return !nodesOf(node).some((inner) => varies.test(pathOf(inner)?.join('.') ?? ''));
}
