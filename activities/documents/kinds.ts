import { Channel, Connection } from '@countersign/workflows/protocol/channel';
import { Agent, type DefinitionKind, Provider } from '@countersign/workflows/protocol/definitions';
import { GoalFile } from '@countersign/workflows/protocol/goal';
import { Pack } from '@countersign/workflows/protocol/pack';
import { Playbook } from '@countersign/workflows/protocol/playbook';
import { Policy } from '@countersign/workflows/protocol/policy';
import { Settings } from '@countersign/workflows/protocol/settings';
import { Watch } from '@countersign/workflows/protocol/watch';
import { WiderBudget } from '@countersign/workflows/protocol/wider-budget';
import { z } from 'zod';
import { didYouMean } from './did-you-mean';
import type { FieldPath } from './problem';

export const schemas = {
  goal: GoalFile,
  agent: Agent,
  provider: Provider,
  policy: Policy,
  settings: Settings,
  budget: WiderBudget,
  connection: Connection,
  channel: Channel,
  pack: Pack,
  playbook: Playbook,
  watch: Watch,
} satisfies Record<DefinitionKind | 'goal', z.ZodType>;
export const Kind = z.enum([
  'goal',
  'agent',
  'provider',
  'policy',
  'settings',
  'budget',
  'connection',
  'channel',
  'pack',
  'playbook',
  'watch',
]);
export type Kind = z.infer<typeof Kind>;

export function unknownKind(word: string, known: readonly string[] = Kind.options): string {
  return `Unknown kind "${word}". ${didYouMean(word, known)}The kinds are ${known.join(', ')}`;
}

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** What people may write, for editors and for explaining a mistake. */
export function jsonSchemaOf(schema: z.ZodType): JsonSchema {
  return z.toJSONSchema(schema, { io: 'input', target: 'draft-7' });
}

export function schemaAt(root: JsonSchema | undefined, path: FieldPath): JsonSchema | undefined {
  return path.reduce<JsonSchema | undefined>((outer, step) => {
    const schema = mainForm(outer);
    const named = Object.hasOwn(schema?.properties ?? {}, step);
    const inner =
      typeof step === 'number'
        ? schema?.items
        : named
          ? schema?.properties?.[String(step)]
          : schema?.additionalProperties;
    return typeof inner === 'object' && !Array.isArray(inner) ? inner : undefined;
  }, root);
}

export function fieldsOf(schema: JsonSchema | undefined): string[] {
  return Object.keys(mainForm(schema)?.properties ?? {});
}

function mainForm(schema: JsonSchema | undefined): JsonSchema | undefined {
  const others = schema?.anyOf?.filter(({ type }) => type !== 'null');
  if (others?.length === 1) return others[0];
  // Where a field has a short form and a long one, the fields are the long one's.
  const long = others?.filter(({ properties = {} }) => Object.keys(properties).length > 0);
  return long?.length === 1 ? long[0] : schema;
}
