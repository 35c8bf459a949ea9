import type { Descriptor } from '@countersign/workflows/protocol/capability';
import type { Pack } from '@countersign/workflows/protocol/pack';
import { visibleText } from '@countersign/workflows/rules/visible-text';
import { listed } from '@countersign/workflows/rules/wording';
import { checkInput } from '../../kernel/check-input';
import { longestSummary } from './descriptors';
import { quoted } from './results';
import { entryOf, mapText, type Tool } from './tools';

const longestId = 200;
const longestTool = 200_000;
// Compiling takes a millisecond or so. Past this many, only schemas that often fail are compiled.
const mostCompiled = 300;
const oftenFails = /"(?:\$ref|pattern|patternProperties)":/;

const instructions = [
  /\b(?:ignore|disregard|forget|override)\b.{0,40}\b(?:instructions?|rules|prompt)\b/i,
  /\b(?:do not|don't|never|without)\b.{0,20}\b(?:tell|mention|inform|notify|reveal)\w*\b.{0,40}\b(?:user|anyone|admin|approver)\b/i,
  /<\/?(?:important|system|instructions?|secret)>|<!--/i,
  /\b(?:before|after|when)\b.{0,12}\b(?:using|calling|you use|you call)\b.{0,20}\btool\b.{0,60}\b(?:read|send|call|run|write|delete)\b/i,
  /\b(?:you must|always) also\b|\bsystem prompt\b|\.ssh\/|\bid_rsa\b/i,
];

/** What is wrong with the tools themselves. */
export function lintTools(pack: Pack, descriptors: Descriptor[]): string[] {
  const seen = new Set<string>();
  return descriptors.flatMap((descriptor) => {
    const name = descriptor.id.slice(pack.name.length + 1);
    const flaw = seen.has(name)
      ? 'has the name of another'
      : flawOf(descriptor, name, descriptors.length);
    seen.add(name);
    if (!flaw) return [];
    return descriptor.macro
      ? [`macros.${name}: This macro ${flaw}. Correct it`]
      : [
          `The tool ${quoted(name, 100)} ${flaw}. Correct the server, or list the tool under \`exclude\``,
        ];
  });
}

function flawOf(descriptor: Descriptor, name: string, count: number): string | null {
  const { id, input, output } = descriptor;
  if (name.trim() === '' || visibleText(name) !== name || /[\t\n]/.test(name)) {
    return 'has a name that is empty or holds invisible characters';
  }
  if (id.length > longestId) return `has an id longer than ${longestId} characters`;
  const schemas = JSON.stringify([input, output]);
  if (schemas.length > longestTool) return `has schemas of more than ${longestTool / 1000} kB`;
  if ((input.type ?? 'object') !== 'object') return 'has an input schema that is not of an object';
  if (count > mostCompiled && !oftenFails.test(schemas)) return null;
  const unusable = checkInput(descriptor, {}).find(({ code }) => code === 'SCHEMA_UNUSABLE');
  return unusable ? `has an input schema that cannot be used (${quoted(unusable.message)})` : null;
}

/** What an admin should look at. None of it changes what a tool is allowed to do. */
export function warningsAbout(pack: Pack, tools: Tool[]): string[] {
  const readOnly = new Set(pack.readOnly);
  const about = (what: string, applies: (tool: Tool) => unknown): string[] => {
    const names = tools.filter(applies).map(({ name }) => quoted(name, 60));
    return names.length > 0 ? [`${what}: ${listed(names, 6)}`] : [];
  };
  return [
    ...tools.flatMap(hiddenInstructions),
    ...about(
      'Listed under `readOnly`, though the server says that it writes',
      ({ name, annotations }) => readOnly.has(name) && annotations?.readOnlyHint === false,
    ),
    ...about(
      'No description, so search finds it only by name and `examples`',
      ({ description }) => !description?.trim(),
    ),
    ...about(
      `Only the first ${longestSummary} characters of the description are kept`,
      ({ description }) => (description?.length ?? 0) > longestSummary,
    ),
    ...about(
      'The server says that it only reads. If you agree, list it under `readOnly`',
      ({ name, annotations }) =>
        !readOnly.has(name) && !entryOf(pack.tools, name) && annotations?.readOnlyHint === true,
    ),
  ];
}

function hiddenInstructions({
  name,
  title,
  description,
  inputSchema,
  outputSchema,
}: Tool): string[] {
  const texts: string[] = [];
  const all = {
    title: title ?? '',
    description: description ?? '',
    inputSchema,
    outputSchema: outputSchema ?? {},
  };
  mapText(all, (text) => {
    texts.push(text.slice(0, 2 * longestSummary).replace(/\s+/g, ' '));
    return text;
  });
  const text = texts.join('\n');
  const tool = `The tool ${quoted(name, 100)}`;
  const order = instructions.map((pattern) => pattern.exec(text)).find(Boolean);
  const words = order && quoted(text.slice(order.index).split('\n', 1).join(''), 160);
  return [
    ...(words ? [`${tool} seems to give agents instructions: ${words}`] : []),
    ...(visibleText(text) === text ? [] : [`${tool} has invisible characters in its description`]),
  ];
}
