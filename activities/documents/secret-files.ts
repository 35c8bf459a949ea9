import { Definition } from '@countersign/workflows/protocol/definitions';
import { SecretReference } from '@countersign/workflows/protocol/document';
import type { FieldPath } from './problem';

type Visit = (file: string, field: FieldPath) => string;

// An agent's `env: { file: notes }` sets a variable that happens to be named `file`.
const holdsNames = /^(?:env|mcp\.(?:env|headers)|sources\.\d+\.(?:env|\w+\.headers))$/;
// In a Playbook or a Watch, `file` is there an input, or a step's argument.
const holdsNoSecret = /^(?:goal|inputs|act|triggers\.\d+\.with)$/;

/** The definition with each secret's `{ file: PATH }` replaced, wherever its kind keeps them. */
export function mapSecretFiles(definition: Definition, visit: Visit): Definition {
  // Elsewhere in a pack, `file` is some tool's argument.
  if (definition.kind === 'pack') {
    return Definition.parse({ ...definition, mcp: mapValue(definition.mcp, ['mcp'], visit) });
  }
  return Definition.parse(mapValue(definition, [], visit));
}

function mapValue(value: unknown, field: FieldPath, visit: Visit): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item, at) => mapValue(item, [...field, at], visit));
  if (holdsNoSecret.test(field.join('.'))) return value;
  const secret = holdsNames.test(field.join('.'))
    ? undefined
    : SecretReference.safeParse(value).data;
  if (secret && 'file' in secret) return { file: visit(secret.file, [...field, 'file']) };
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, mapValue(inner, [...field, key], visit)]),
  );
}
