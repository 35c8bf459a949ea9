import { hoist, nameSchemas } from './name-schemas';
import { type JsonSchema, jsonSchemaOf, type Operation, operations } from './operations';

export const API_ROOT = '/api/v1';

type Document = Record<string, unknown>;

const refusal = {
  description: 'The call was refused or failed. `message` says why, and what to do next.',
  content: json({
    type: 'object',
    required: ['error'],
    properties: {
      error: {
        type: 'object',
        required: ['code', 'message'],
        properties: {
          code: { type: 'string', examples: ['forbidden'] },
          message: { type: 'string' },
        },
      },
    },
  }),
};

let document: Document | undefined;

/** OpenAPI 3.1, from the schemas that the procedures themselves check input and output with. */
export function openApiDocument(): Document {
  document ??= nameSchemas(describeApi());
  return document;
}

function describeApi(): Document & { components: Document & { schemas: Document } } {
  const paths: Record<string, Document> = {};
  const schemas: Record<string, JsonSchema> = {};
  for (const operation of operations) {
    const method = operation.method.toLowerCase();
    paths[operation.path] = { ...paths[operation.path], [method]: describe(operation, schemas) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Countersign', version: '1' },
    servers: [{ url: API_ROOT }],
    security: [{ token: [] }],
    paths,
    components: {
      schemas,
      responses: { Refusal: refusal },
      securitySchemes: {
        token: { type: 'http', scheme: 'bearer', description: 'From `countersign token create`' },
      },
    },
  };
}

function describe(operation: Operation, schemas: Record<string, JsonSchema>): Document {
  const { id, summary, pathFields, hasBody } = operation;
  const operationId = id.replace(/\.(.)/g, (_, letter: string) => letter.toUpperCase());
  const schemaOf = (io: 'input' | 'output'): JsonSchema => {
    const declared = operation[io];
    return declared ? hoist(jsonSchemaOf(declared, io), schemas) : {};
  };
  const input = schemaOf('input');
  const fields = Object.entries(input.properties ?? {});
  const parameters = fields
    .filter(([name]) => !hasBody || pathFields.includes(name))
    .map(([name, schema]) => ({
      name,
      in: pathFields.includes(name) ? 'path' : 'query',
      required: pathFields.includes(name) || (input.required?.includes(name) ?? false),
      schema,
    }));
  return {
    operationId,
    summary,
    tags: id.split('.', 1),
    ...(operation.anyone && { security: [] }),
    parameters,
    requestBody: hasBody && operation.input ? bodyOf(input, pathFields) : undefined,
    responses: {
      200: { description: 'Done.', content: json(schemaOf('output')) },
      default: { $ref: '#/components/responses/Refusal' },
    },
  };
}

function bodyOf(input: JsonSchema, pathFields: string[]): Document | undefined {
  if (!input.properties) return { required: true, content: json(input) };
  const fields = Object.entries(input.properties).filter(([name]) => !pathFields.includes(name));
  if (fields.length === 0) return undefined;
  const required = (input.required ?? []).filter((name) => !pathFields.includes(name));
  const schema = { ...input, properties: Object.fromEntries(fields), required };
  return { required: required.length > 0, content: json(schema) };
}

function json(schema: JsonSchema): Document {
  return { 'application/json': { schema } };
}
