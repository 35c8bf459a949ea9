import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import { stringify } from 'yaml';

/** A definition as a person would write it: without the header fields that go without saying. */
export function toYaml(definition: object): string {
  const unsaid: Record<string, unknown> = { version: 1, project: DEFAULT_PROJECT };
  const fields = Object.entries(definition).filter(([field, value]) => unsaid[field] !== value);
  return stringify(Object.fromEntries(fields), { lineWidth: 0, aliasDuplicateObjects: false });
}
