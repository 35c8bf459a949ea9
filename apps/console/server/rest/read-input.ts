import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Match } from './match-path';
import { type JsonSchema, jsonSchemaOf, type Operation } from './operations';

type Fields = Record<string, JsonSchema | boolean>;

const fieldsById = new Map<string, Fields>();

/** The procedure's input: the path's values, with the JSON body as it is or the query string. */
export async function readInput(request: Request, { operation, values }: Match): Promise<unknown> {
  const fields = fieldsOf(operation);
  const query = new URL(request.url).searchParams;
  const accepted = operation.hasBody
    ? []
    : Object.keys(fields).filter((name) => !operation.pathFields.includes(name));
  const fromQuery = [...new Set(query.keys())].map((name) => {
    if (accepted.includes(name)) return [name, queryValue(name, query.getAll(name), fields[name])];
    // A misspelt filter that was ignored would answer with more than was asked for.
    const known = accepted.length > 0 ? `Use ${accepted.join(', ')}.` : 'This call takes none.';
    throw invalid(`There is no query parameter "${name}". ${known}`);
  });
  const body = operation.hasBody ? await readBody(request) : {};
  // Likewise, a misspelt `dryRun` would be a real run.
  const unknown = Object.keys(body).find((name) => !Object.hasOwn(fields, name));
  if (unknown !== undefined) {
    throw invalid(`This call has no field "${unknown}". The OpenAPI document lists its fields.`);
  }
  const fromPath = values.map(([name, encoded]) => {
    const value = convert(decode(encoded), fields[name]);
    if (!(name in body) || body[name] === value) return [name, value];
    throw invalid(`The path and the body give two values for "${name}". Leave it out of the body.`);
  });
  return operation.input && { ...body, ...Object.fromEntries([...fromQuery, ...fromPath]) };
}

function fieldsOf({ id, input }: Operation): Fields {
  const fields = fieldsById.get(id) ?? (input && jsonSchemaOf(input, 'input').properties) ?? {};
  fieldsById.set(id, fields);
  return fields;
}

function queryValue(name: string, texts: string[], schema: Fields[string] | undefined): unknown {
  if (typeof schema === 'object' && schema.type === 'array') {
    const item = Array.isArray(schema.items) ? undefined : schema.items;
    return texts.map((text) => convert(text, item));
  }
  const [text = '', ...more] = texts;
  if (more.length > 0)
    throw invalid(`The query parameter "${name}" takes one value. Give it once.`);
  return convert(text, schema);
}

/** Only to a type that the schema declares, and only from its JSON form. The schema refuses the rest. */
function convert(text: string, schema: Fields[string] | undefined): unknown {
  if (typeof schema !== 'object') return text;
  const types = (schema.anyOf ?? [schema]).flatMap((option) => option.type);
  if (types.includes('string')) return text;
  if (types.includes('boolean') && /^(true|false)$/.test(text)) return text === 'true';
  const numeric = types.includes('integer') || types.includes('number');
  return numeric && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text;
}

async function readBody(request: Request): Promise<Record<string, unknown>> {
  const text = await request.text();
  if (text === '') return {};
  // A form on another site can send every other type without the browser asking first.
  if (!/^application\/json\s*(;|$)/i.test(request.headers.get('content-type') ?? '')) {
    throw invalid('The body must be JSON. Send it with the header Content-Type: application/json.');
  }
  const body = parse(text);
  if (typeof body === 'object' && body !== null && !Array.isArray(body)) return { ...body };
  throw invalid('The body must be a JSON object.');
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the body, which may hold a password.
    throw invalid('The body is not valid JSON. Check its quotes, commas and brackets.');
  }
}

function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    throw invalid('The path holds a broken % escape. Write a % itself as %25.');
  }
}

function invalid(message: string): CountersignError {
  return new CountersignError('invalid', message);
}
