import type { Descriptor, JsonObject } from '@countersign/workflows/protocol/capability';
import type { Classification, Macro, Pack } from '@countersign/workflows/protocol/pack';
import { isObject, referencesIn, valueAt } from '@countersign/workflows/rules/references';
import { didYouMean } from '../../documents/did-you-mean';
import { checkInput } from '../../kernel/check-input';
import { toolIn } from './descriptors';
import { REHEARSAL_META, type Tool } from './tools';

interface Found {
  listed: Tool[];
  descriptors: Descriptor[];
  rehearses: boolean;
}

/** The catalog's descriptors, by their names within the pack. */
type Named = Map<string, Descriptor>;

/** Where what the admin wrote does not fit what the server lists. */
export function lintPack(pack: Pack, { listed, descriptors, rehearses }: Found): string[] {
  const all: Named = new Map(descriptors.map((it) => [it.id.slice(pack.name.length + 1), it]));
  const tools: Named = new Map([...all].filter(([, { macro }]) => !macro));
  const onServer = new Map(listed.map((tool) => [tool.name, tool]));
  const errors = [
    ...pack.exclude.flatMap((name) => missing('exclude', name, onServer)),
    ...pack.readOnly.flatMap((name) => missing('readOnly', name, tools)),
    ...Object.keys(pack.examples).flatMap((name) => missing('examples', name, all)),
    ...Object.entries(pack.tools).flatMap(([name, said]) => {
      const tool = all.get(name);
      return tool
        ? lintClassification(`tools.${name}`, said, tool, tools)
        : missing('tools', name, all);
    }),
    ...Object.entries(pack.macros).flatMap(([name, macro]) => lintMacro(pack, name, macro, tools)),
    ...(pack.revision ? lintCall('revision', pack.revision, {}, tools, new Map()) : []),
  ];
  if (tools.size === 0)
    errors.push('mcp: The server lists no tools. Check that it is the right one');
  if (pack.rehearsal && !rehearses) {
    errors.push(
      `rehearsal: The server does not list "${REHEARSAL_META}" among its experimental capabilities, so a rehearsal would really write. Remove \`rehearsal\``,
    );
  }
  return errors;
}

function missing(field: string, name: string, known: Map<string, unknown>): string[] {
  if (known.has(name)) return [];
  const names = [...known.keys()];
  const advice =
    didYouMean(name, names).trim() ||
    `It has ${names.slice(0, 20).join(', ')}${names.length > 20 ? ', …' : ''}`;
  return [`${field}: The pack has no tool "${name}". ${advice}`];
}

function lintClassification(
  field: string,
  said: Classification,
  tool: Descriptor,
  tools: Named,
): string[] {
  const errors = (said.inputs ?? []).flatMap((input, index) =>
    checkInput(tool, input).map(
      ({ message, mend }) => `${field}.inputs[${index}]: ${message} ${mend}`,
    ),
  );
  const type = said.dryRun && valueAt(tool.input, ['properties', said.dryRun, 'type']);
  if (said.dryRun && ![type].flat().includes('boolean')) {
    errors.push(
      `${field}.dryRun: The tool has no boolean argument "${said.dryRun}", so a preview would really write. Name the one that it has, or remove this`,
    );
  }
  if (!said.undo) return errors;
  const sources = new Map([
    ['input', tool.input],
    ['output', tool.output],
  ]);
  return [...errors, ...lintCall(`${field}.undo`, said.undo.tool, said.undo.input, tools, sources)];
}

function lintMacro(pack: Pack, name: string, macro: Macro, tools: Named): string[] {
  const sources = new Map([['input', macro.input]]);
  return macro.steps.flatMap(({ id, capability, input }, index) => {
    const field = `macros.${name}.steps[${index}]`;
    const tool = toolIn(pack, capability);
    const errors = lintCall(field, tool, input, tools, sources);
    if (id === undefined) return errors;
    if (sources.has(id)) errors.push(`${field}: The id "${id}" is taken. Choose another`);
    else sources.set(id, tools.get(tool)?.output ?? {});
    return errors;
  });
}

/** `sources` holds the schema of each thing that a `$from` may start with. */
function lintCall(
  field: string,
  name: string,
  input: JsonObject,
  tools: Named,
  sources: Map<string, JsonObject>,
): string[] {
  const tool = tools.get(name);
  if (!tool) return missing(field, name, tools);
  const references = referencesIn(input);
  const misfits = checkInput(
    tool,
    input,
    references.map(({ path }) => path),
  );
  const dangling = references.flatMap(({ source }) => {
    const [start = '', key] = source?.split('.') ?? [];
    const schema = sources.get(start);
    if (!schema)
      return [
        `Write { $from: NAME.FIELD }, where NAME is one of: ${[...sources.keys()].join(', ')}`,
      ];
    const fields = isObject(schema.properties) ? Object.keys(schema.properties) : null;
    if (!key || !fields || fields.includes(key)) return [];
    return [`There is no ${source}. The fields of ${start} are ${fields.join(', ')}`];
  });
  return [...misfits.map(({ message, mend }) => `${message} ${mend}`), ...dangling].map(
    (problem) => `${field}: ${problem}`,
  );
}
