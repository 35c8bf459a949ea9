import type { Descriptor, JsonObject } from '@countersign/workflows/protocol/capability';
import type { Macro, Pack } from '@countersign/workflows/protocol/pack';
import { visibleText } from '@countersign/workflows/rules/visible-text';
import { entryOf, type Tool } from './tools';

export const longestSummary = 4000;
const textOutput: JsonObject = { type: 'object', properties: { text: { type: 'string' } } };

/** The pack's tools and macros, as the catalog has them. The flags are the admin's word alone. */
export function descriptorsOf(pack: Pack, tools: Tool[]): Descriptor[] {
  const readOnly = new Set(pack.readOnly);
  const described = tools.map((tool) => describeTool(pack, tool, readOnly.has(tool.name)));
  const macros = Object.entries(pack.macros).map(([name, macro]) =>
    describeMacro(pack, name, macro, described),
  );
  return [...described, ...macros].sort((a, b) => (a.id < b.id ? -1 : 1));
}

function describeTool(pack: Pack, tool: Tool, readOnly: boolean): Descriptor {
  const said = entryOf(pack.tools, tool.name) ?? {};
  return {
    ...shared(pack, tool.name, tool.description || tool.title || tool.name),
    input: legible(tool.inputSchema),
    output: tool.outputSchema ? legible(tool.outputSchema) : textOutput,
    readOnly,
    destructive: said.destructive ?? !readOnly,
    external: said.external ?? true,
    reversible: said.undo !== undefined,
    retry: said.retry ?? 'never',
    macro: null,
  };
}

function describeMacro(pack: Pack, name: string, macro: Macro, tools: Descriptor[]): Descriptor {
  const steps = macro.steps.map((step) => ({
    ...step,
    capability: `${pack.name}.${toolIn(pack, step.capability)}`,
  }));
  const used = tools.filter(({ id }) => steps.some(({ capability }) => capability === id));
  return {
    ...shared(pack, name, macro.description),
    input: macro.input,
    output: used.find(({ id }) => id === steps.at(-1)?.capability)?.output ?? textOutput,
    readOnly: used.every((tool) => tool.readOnly),
    destructive: used.some((tool) => tool.destructive),
    external: used.some((tool) => tool.external),
    reversible: used.every((tool) => tool.readOnly || tool.reversible),
    retry: 'never',
    macro: steps,
  };
}

/** A macro's step names a tool with or without its pack. */
export function toolIn(pack: Pack, capability: string): string {
  return capability.startsWith(`${pack.name}.`)
    ? capability.slice(pack.name.length + 1)
    : capability;
}

type Particular = 'input' | 'output' | 'readOnly' | 'destructive' | 'external' | 'reversible';

function shared(
  pack: Pack,
  name: string,
  description: string,
): Omit<Descriptor, Particular | 'retry' | 'macro'> {
  const said = entryOf(pack.tools, name) ?? {};
  return {
    version: 1,
    id: `${pack.name}.${name}`,
    major: pack.major,
    examples: said.inputs ?? [],
    preconditions: [],
    requires: [],
    inCheckout: false,
    takesReferences: true,
    deprecated: said.deprecated ?? null,
    profile: {
      summary: spelledOut(description.slice(0, longestSummary).toWellFormed()),
      category: said.category ?? pack.name,
      tags: said.tags ?? [],
      examples: entryOf(pack.examples, name) ?? [],
    },
  };
}

/** A model reads characters that an admin cannot see. */
function spelledOut(text: string): string {
  return visibleText(text.replaceAll('\r\n', '\n'));
}

function legible(schema: JsonObject): JsonObject {
  return JSON.parse(JSON.stringify(schema), (key, value) =>
    typeof value === 'string' && (key === 'description' || key === 'title')
      ? spelledOut(value)
      : value,
  );
}
