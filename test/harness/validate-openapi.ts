import { Validator } from '@seriousme/openapi-schema-validator';

/** Checks a document against the OpenAPI specification's own schema, and that its references resolve. */
export async function validateOpenApi(document: Record<string, unknown>) {
  const validator = new Validator();
  return { ...(await validator.validate(document)), version: validator.version };
}
