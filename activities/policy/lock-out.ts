import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Policy } from '@countersign/workflows/protocol/policy';
import type { Person } from '@countersign/workflows/protocol/primitives';
import { factsOfChange } from './facts';
import { judgeBy } from './judge';

/** Nothing overrides a deny, so a policy that denied every change to itself would stand for ever. */
export function refuseLockOut(policy: Policy, by: Person): void {
  const { kind, project, name } = policy;
  const verdicts = (['updated', 'deleted'] as const).map((change) => {
    const changes = [{ kind, project, name, change, before: policy, after: null }];
    const facts = factsOfChange({ project, by, changes });
    return judgeBy([{ policy, version: 1 }], { project, facts, selfApproval: false });
  });
  const denials = verdicts.filter((verdict) => verdict.effect === 'deny');
  if (denials.length < verdicts.length) return;
  throw new CountersignError(
    'refused',
    `The rule "${denials[0]?.rules[0]?.rule}" would stop you from ever changing or deleting the policy "${name}". ` +
      `Use \`effect: ask\`, or leave a way out, such as: when: change.names != ["policy/${name}"]`,
  );
}
