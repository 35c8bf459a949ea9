import type { Definition } from '@countersign/workflows/protocol/definitions';
import type { GoalFile } from '@countersign/workflows/protocol/goal';
import { limits } from '@countersign/workflows/protocol/limits';
import { type Document, isMap, type YAMLMap } from 'yaml';
import { checkDefinition } from '../definitions/check-definition';
import { explainIssue, wordIssue } from './explain-issue';
import { type JsonSchema, jsonSchemaOf, Kind, schemas, unknownKind } from './kinds';
import { tooDeep } from './parse-yaml';
import type { Problem } from './problem';
import { readAsMeant } from './read-as-meant';

type Finding = Omit<Problem, 'file' | 'line'>;
export type Checked = { value: GoalFile | Definition } | { findings: Finding[] };

const jsonSchemas = new Map<Kind, JsonSchema>();
const kindAdvice = `Each document needs a kind: ${Kind.options.join(', ')}. Start it with, say, \`kind: goal\``;

/** Checks one document against the schema of its kind. */
export function checkDocument(node: unknown, document: Document): Checked {
  if (!isMap(node))
    return { findings: [{ message: `This is not a set of fields. ${kindAdvice}` }] };
  readAsMeant(node, { properties: { kind: { enum: Kind.options } } });
  const word = node.get('kind');
  const kind = Kind.safeParse(word).data;
  if (!kind) {
    const message = word == null ? kindAdvice : unknownKind(String(word));
    return { findings: [{ field: ['kind'], message }] };
  }
  const root = rootOf(kind);
  // Editors find a JSON file's schema by this field.
  node.delete('$schema');
  readAsMeant(node, root);
  if (kind === 'playbook') readAsMeant(node.get('goal', true), rootOf('goal'));
  const expanded = expand(node, document);
  if ('excess' in expanded) return { findings: [{ message: expanded.excess, code: 'too_large' }] };
  const result = schemas[kind].safeParse(expanded.value, { error: wordIssue });
  if (!result.success) {
    return { findings: result.error.issues.flatMap((issue) => explainIssue(issue, root)) };
  }
  const findings = result.data.kind === 'goal' ? [] : checkDefinition(result.data);
  return findings.length > 0 ? { findings } : { value: result.data };
}

function rootOf(kind: Kind): JsonSchema {
  const root = jsonSchemas.get(kind) ?? jsonSchemaOf(schemas[kind]);
  jsonSchemas.set(kind, root);
  return root;
}

const tooManyAliases =
  'With its aliases written out, this is larger than the limit of 1 MB. Use fewer aliases';

/** The plain value, unless aliases make it deeper or larger than a file may be. */
function expand(node: YAMLMap, document: Document): { value: unknown } | { excess: string } {
  let value: unknown;
  try {
    value = node.toJS(document, { maxAliasCount: 1000 });
  } catch (error) {
    if (error instanceof ReferenceError) return { excess: tooManyAliases };
    return { excess: 'A merge (<<) here does not name a set of fields. Write the fields out' };
  }
  const pending = [{ value, depth: 1 }];
  let size = 0;
  for (let next = pending.pop(); next; next = pending.pop()) {
    size += typeof next.value === 'string' ? next.value.length + 1 : 1;
    if (size > limits.definitionFileBytes) return { excess: tooManyAliases };
    if (typeof next.value !== 'object' || next.value === null) continue;
    if (next.depth > limits.definitionDepth) return { excess: tooDeep };
    for (const inner of Object.values(next.value))
      pending.push({ value: inner, depth: next.depth + 1 });
  }
  return { value };
}
