import { jsonSchemaOf, schemas } from '@countersign/activities/documents/kinds';
import { createProgram } from '@countersign/cli/program';
import { openApiDocument } from '@countersign/console/server/rest/openapi';

/** Each thing that a user's program may rely on, as a line. */
export function currentSurface(): string[] {
  const files = Object.entries(schemas).flatMap(([kind, schema]) => {
    const root = jsonSchemaOf(schema);
    return linesOf(root, `file ${kind} `, { root, isInput: true, seen: [] });
  });
  const commands = createProgram(() => {}).commands.flatMap((each) =>
    commandLines(each, 'command'),
  );
  return [...new Set([...commands, ...files, ...routeLines(openApiDocument())])].sort();
}

function commandLines(command, above: string): string[] {
  const names = [command.name(), ...command.aliases()].map((name) => `${above} ${name}`);
  const words = command.registeredArguments.map((_: unknown, at: number) => `#${at + 1}`);
  const flags = command.options.flatMap(({ long, short }) => [long, short].filter(Boolean));
  return [
    ...names,
    ...[...words, ...flags].map((part) => `${names[0]} ${part}`),
    ...command.commands.flatMap((each) => commandLines(each, names[0])),
  ];
}

function routeLines(root): string[] {
  const json = (part) => part?.content?.['application/json']?.schema;
  return Object.entries(root.paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, { parameters = [], requestBody, responses }]) => {
      const route = `route ${method.toUpperCase()} ${path}`;
      const [input, output] = [true, false].map((isInput) => ({ root, isInput, seen: [] }));
      const [status, answer] = Object.entries(responses).find(([code]) => code.startsWith('2'));
      return [
        route,
        ...parameters.flatMap(({ name, schema }) => linesOf(schema, `${route} ?${name}`, input)),
        ...linesOf(json(requestBody), `${route} < `, input),
        ...linesOf(json(answer), `${route} ${status} > `, output),
      ];
    }),
  );
}

/** A line for each field with each type that it may have, and for each choice that an input takes. */
function linesOf(schema, at: string, walk): string[] {
  if (typeof schema !== 'object') return [];
  const { $ref, type, properties = {}, items, additionalProperties } = schema;
  if ($ref) {
    if (walk.seen.includes($ref)) return [];
    const steps = $ref.split('/').slice(1);
    const target = steps.reduce((part, step) => part[step], walk.root);
    return linesOf(target, at, { ...walk, seen: [...walk.seen, $ref] });
  }
  const choices = walk.isInput ? (schema.enum ?? ('const' in schema ? [schema.const] : [])) : [];
  const forms = [schema.anyOf, schema.oneOf, schema.allOf].flatMap((list) => list ?? []);
  return [
    ...[type ?? []].flat().map((name) => `${at}: ${name}`),
    ...choices.map((choice) => `${at} = ${choice}`),
    ...forms.flatMap((form) => linesOf(form, at, walk)),
    ...Object.entries(properties).flatMap(([name, field]) => [
      `${at}.${name}`,
      ...linesOf(field, `${at}.${name}`, walk),
    ]),
    ...linesOf(items, `${at}[]`, walk),
    ...linesOf(additionalProperties, `${at}.*`, walk),
  ];
}
