import type { Definition } from '@countersign/workflows/protocol/definitions';
import type { Complaint } from '../documents/problem';
import { checkPolicy } from '../policy/check-policy';
import { canonicalRepository } from '../settings/repositories';

/** What is wrong with a definition that fits its schema. It needs no service. */
export function checkDefinition(definition: Definition): Complaint[] {
  if (definition.kind === 'policy') return checkPolicy(definition);
  if (definition.kind !== 'settings') return [];
  return (definition.repositories ?? []).flatMap((glob, index) => {
    // The CLI makes these absolute.
    if (/^(?:\.\.?|~)(?:\/|$)/.test(glob) || canonicalRepository(glob)) return [];
    const message =
      'Give a whole address or path with no password or "..", such as https://github.com/acme/*, git@github.com:acme/* or /srv/git/**';
    return [{ field: ['repositories', index], message }];
  });
}
