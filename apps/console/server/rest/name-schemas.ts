import { digestOf } from '@countersign/activities/ledger/digest';
import { Definition } from '@countersign/workflows/protocol/definitions';
import { DeliveryView } from '@countersign/workflows/protocol/delivery';
import { Submission } from '@countersign/workflows/protocol/goal';
import { TokenView, UserView } from '@countersign/workflows/protocol/people';
import { Person } from '@countersign/workflows/protocol/primitives';
import {
  GateSummary,
  GateView,
  GoalSummary,
  GoalView,
} from '@countersign/workflows/protocol/views';
import { type JsonSchema, jsonSchemaOf } from './operations';

const named = {
  input: { Submission, DefinitionInput: Definition },
  output: {
    Goal: GoalView,
    GoalSummary,
    Gate: GateView,
    GateSummary,
    Definition,
    Delivery: DeliveryView,
    User: UserView,
    Token: TokenView,
    Person,
  },
};

/** Says the common schemas once, by name, so that a generated client has one type for each. */
export function nameSchemas<Document extends { components: { schemas: Record<string, unknown> } }>(
  document: Document,
): Document {
  const texts = (['input', 'output'] as const).flatMap((io) =>
    Object.entries(named[io]).map(([name, schema]) => ({
      name,
      text: JSON.stringify(hoist(jsonSchemaOf(schema, io), document.components.schemas)),
    })),
  );
  // Longest first, since one may hold another.
  texts.sort((a, b) => b.text.length - a.text.length);
  return texts.reduce((soFar, { name, text }) => {
    const reference = JSON.stringify({ $ref: `#/components/schemas/${name}` });
    const next: Document = JSON.parse(JSON.stringify(soFar).replaceAll(text, () => reference));
    next.components.schemas[name] = JSON.parse(text);
    return next;
  }, document);
}

/**
 * A recursive schema points into itself, but here a pointer starts at the document. So its parts
 * move to `schemas`, under names that are the same wherever the parts are.
 */
export function hoist(schema: JsonSchema, schemas: Record<string, unknown>): JsonSchema {
  if (!schema.$defs) return schema;
  const prefix = `Value_${digestOf(schema.$defs).slice(-8)}`;
  const text = JSON.stringify(schema).replaceAll('"#/$defs/', `"#/components/schemas/${prefix}`);
  const { $defs = {}, ...rest }: JsonSchema = JSON.parse(text);
  for (const [part, definition] of Object.entries($defs)) schemas[prefix + part] = definition;
  return rest;
}
