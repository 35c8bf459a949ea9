import { z } from 'zod';
import type { Definition, DefinitionKind } from '../protocol/definitions';
import { durationMs } from '../protocol/duration';
import type { UserView } from '../protocol/people';
import type { Playbook } from '../protocol/playbook';
import type { Policy, Rule } from '../protocol/policy';
import type { DefinitionChange } from '../protocol/views';

/** What is stored already. The CLI's client and the console's both answer this. */
interface Api {
  user: { list: { query(): Promise<UserView[]> } };
  definition: {
    list: { query(input: { kind: DefinitionKind; project: string }): Promise<Definition[]> };
  };
}

const cappedKinds = ['agent', 'playbook', 'watch'] as const;
const namedKinds = ['agent', 'connection'] as const;

const Names = z.array(z.string()).catch([]);
const OneName = z.string().optional().catch(undefined);

/** The names in a Playbook's Goal, which is a template and so has no type of its own. */
const Named = z.object({
  agent: OneName,
  fallback: Names,
  reviewer: OneName,
  arena: z.object({ agents: Names }).catch({ agents: [] }),
  team: z.array(z.object({ agent: z.string(), fallback: Names })).catch([]),
  connections: Names,
});

/** What is valid and yet does nothing, as a misspelt name does. It may also be yet to come. */
export async function looseEnds(api: Api, changes: DefinitionChange[]): Promise<string[]> {
  const applied = changes.flatMap(({ after }) => after ?? []);
  const found: string[] = [];
  for (const definition of applied) {
    if (definition.kind === 'policy')
      found.push(...looseEndsOf(definition, await knownApprovers(api)));
    if (definition.kind === 'playbook') {
      const { project } = definition;
      const stored = await Promise.all(
        namedKinds.map((kind) => api.definition.list.query({ kind, project })),
      );
      found.push(...looseEndsOfPlaybook(definition, [...applied, ...stored.flat()]));
    }
    if (definition.kind !== 'budget') continue;
    const { project, scope, name } = definition;
    const kind = cappedKinds.find((each) => scope.startsWith(`${each}:`));
    if (!kind) continue;
    const all = [...applied, ...(await api.definition.list.query({ kind, project }))];
    if (all.some((other) => `${other.kind}:${other.name}` === scope)) continue;
    found.push(`The budget "${name}" caps nothing yet: there is no ${scope}.`);
  }
  return found;
}

/** They are looked up at each start, which may be at night. */
export function looseEndsOfPlaybook(playbook: Playbook, known: Definition[]): string[] {
  const { agent, fallback, reviewer, arena, team, connections } = Named.parse(playbook.goal);
  const members = team.flatMap((member) => [member.agent, ...member.fallback]);
  const judge = reviewer === 'auto' ? undefined : reviewer;
  const named = {
    agent: [agent ?? [], fallback, arena.agents, members, judge ?? []].flat(),
    connection: connections,
  };
  const exists = (kind: string, name: string): boolean =>
    known.some((it) => it.kind === kind && it.project === playbook.project && it.name === name);
  return namedKinds.flatMap((kind) =>
    [...new Set(named[kind])]
      .filter((name) => !name.includes('${{') && !exists(kind, name))
      .map(
        (name) => `The Playbook "${playbook.name}" cannot run yet: there is no ${kind} "${name}".`,
      ),
  );
}

async function knownApprovers(api: Api): Promise<Set<string>> {
  const users = (await api.user.list.query()).filter(({ status }) => status !== 'disabled');
  const groups = users.flatMap((user) => [...user.groups, ...user.mapped.groups]);
  return new Set([...users.map(({ email }) => email), ...groups.map((group) => `group:${group}`)]);
}

export function looseEndsOf({ rules }: Pick<Policy, 'rules'>, known: Set<string>): string[] {
  return rules.flatMap((rule) => {
    const nobody = [...(rule.approvers ?? []), ...(rule.escalate?.to ?? [])].filter(
      (approver) =>
        !approver.startsWith('role:') &&
        !known.has(approver) &&
        !known.has(approver.replace(/^user:/, '').toLowerCase()),
    );
    return [
      ...nobody.map(
        (approver) => `The rule "${rule.name}" names ${approver}, which is nobody yet.`,
      ),
      ...lateTimers(rule).map(
        (timer) => `The rule "${rule.name}" expires before it would ${timer}.`,
      ),
    ];
  });
}

function lateTimers({ remind, escalate, expire }: Rule): string[] {
  return Object.entries({ remind, escalate: escalate?.after })
    .filter(([, after]) => after && expire && durationMs(after) >= durationMs(expire))
    .map(([timer]) => timer);
}
