import type { Transaction } from '@countersign/prisma/client';
import type { Change, Gate } from '@countersign/workflows/protocol/gate';
import type { Policy } from '@countersign/workflows/protocol/policy';
import { Ask, type RuleName } from '@countersign/workflows/protocol/verdict';
import { type Actor, EVERY_PROJECT, whyNot } from '@countersign/workflows/rules/rights';
import { listActors } from '../people/actor';
import { factsOfChange } from '../policy/facts';
import { judgeBy } from '../policy/judge';
import { readPolicies, type Versioned } from '../policy/read-policies';

// Policies can come to deny their own repair: two may guard each other, or the one person whom they
// let through may leave. An organization's admin may then ask to change policies, and nothing else.
// It is a gate and no free pass, since a deny hides whatever the other rules would have asked.

const WAY_OUT = 'way out';

/** What to ask in place of the denial; `null` if the denial stands. */
export async function askForWayOut(
  tx: Transaction,
  actor: Actor,
  changes: Change[],
  denying: RuleName[],
): Promise<Ask | null> {
  if (!runsOrganization(actor) || changes.some(({ kind }) => kind !== 'policy')) return null;
  const admins = (await listActors(tx, EVERY_PROJECT)).filter(runsOrganization);
  const policies = await readPolicies(tx);
  const names = denying.map(({ policy }) => policy);
  const guards = policies.filter(({ policy: { project, name } }) =>
    names.includes(project === changes[0]?.project ? name : `${project}/${name}`),
  );
  if (!guards.some(({ policy }) => admins.every((admin) => isBarred(admin, policy, policies)))) {
    return null;
  }
  return Ask.parse({
    rule: WAY_OUT,
    ruleVersion: 1,
    quorum: 1,
    approvers: admins.map(({ person }) => `user:${person.email}`),
    selfApproval: admins.length === 1,
  });
}

export function isWayOut({ asks }: Gate): boolean {
  return asks.some(({ policy, rule }) => policy === null && rule === WAY_OUT);
}

function isBarred({ person }: Actor, policy: Policy, policies: Versioned[]): boolean {
  const { kind, project, name } = policy;
  return (['updated', 'deleted'] as const).every((change) => {
    const changes = [{ kind, project, name, change, before: policy, after: null }];
    const facts = factsOfChange({ project, by: person, changes });
    return judgeBy(policies, { project, facts, selfApproval: false }).effect === 'deny';
  });
}

function runsOrganization(actor: Actor): boolean {
  return whyNot(actor, 'administer', EVERY_PROJECT) === null;
}
