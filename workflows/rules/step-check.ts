import type { Descriptor, JsonObject, Situation } from '../protocol/capability';
import type { Diagnostic } from '../protocol/kernel';
import { isGranted, isLeftToWriter, unmetCondition } from './applicability';
import { schemasAt } from './schema-path';
import { outsideScope } from './scope';

/** Why this turn may not use the capability, whatever its input. */
export function barrierTo(descriptor: Descriptor, situation: Situation): Diagnostic | null {
  const unmet = unmetCondition(descriptor, situation);
  if (unmet === null) return null;
  const { id } = descriptor;
  const present = situation.suspended.includes(id) ? 'SUSPENDED' : 'REQUIREMENT_UNMET';
  const granted = isGranted(id, situation) && !isLeftToWriter(descriptor, situation);
  return {
    code: granted ? present : 'NOT_GRANTED',
    at: 'capability',
    message: `${id} cannot be used here. ${unmet}`,
    mend: 'Search with applicableOnly for another way, or answer with cannotProceed.',
  };
}

export function unknownCapability(name: string, at: string): Diagnostic {
  return {
    code: 'UNKNOWN_CAPABILITY',
    at,
    message: `The catalog has no capability "${name}".`,
    mend: 'Use search, and copy an id from its hits.',
  };
}

export function undescribed(id: string): Diagnostic {
  return {
    code: 'DISCOVERY_REQUIRED',
    at: 'capability',
    message: `${id} has not been described in this turn.`,
    mend: `Call describe with {"ids": ["${id}"]}, then try again.`,
  };
}

/** The fields marked `x-scope: write` name paths of the checkout, which the Goal must let change. */
export function checkScope(
  descriptor: Descriptor,
  input: JsonObject,
  write: string[] | null,
): Diagnostic[] {
  return Object.keys(input)
    .sort()
    .flatMap((field): Diagnostic[] => {
      const value = input[field];
      const marked = schemasAt(descriptor.input, [field]).some(
        (each) => each['x-scope'] === 'write',
      );
      if (!marked || typeof value !== 'string') return [];
      const path = pathInCheckout(value);
      if (path !== null && outsideScope([path], write).length === 0) return [];
      const message = `The Goal does not let "${value.slice(0, 200)}" be changed.`;
      const mend = `Give a path from the checkout's root${write ? `, within ${write.join(', ')}` : ''}.`;
      return [{ code: 'OUT_OF_SCOPE', at: `input.${field}`, message, mend }];
    });
}

function pathInCheckout(path: string): string | null {
  if (path.startsWith('/')) return null;
  const parts: string[] = [];
  for (const part of path.split('/')) {
    if (part === '..' && parts.pop() === undefined) return null;
    if (!['', '.', '..'].includes(part)) parts.push(part);
  }
  return parts.join('/');
}
