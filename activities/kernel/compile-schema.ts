import { createContext, Script } from 'node:vm';
import type { JsonObject } from '@countersign/workflows/protocol/capability';
import { kernelLimits } from '@countersign/workflows/protocol/kernel';
import { isObject } from '@countersign/workflows/rules/references';
import { Ajv, type ErrorObject, type Options, type ValidateFunction } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { compileRe2 } from '../expressions/pattern';

// Schemas come from outside servers, so none may hang the worker or pass an input unchecked.

type Dialect = typeof Ajv | typeof Ajv2019 | typeof Ajv2020;

const compiled = new WeakMap<JsonObject, { validate: ValidateFunction; mayBeSlow: boolean }>();
const slowKeywords = /"(\$\w*[rR]ef|pattern|patternProperties|format|uniqueItems)":/;
const mostMs = 1000;
const timed = { script: new Script('run()'), context: createContext({}) };

/** Throws, with the reason, if the schema cannot be used. */
export function schemaErrors(schema: JsonObject, value: JsonObject): ErrorObject[] {
  const known = compiled.get(schema) ?? {
    validate: compile(schema),
    mayBeSlow: slowKeywords.test(JSON.stringify(schema)),
  };
  compiled.set(schema, known);
  const { validate, mayBeSlow } = known;
  const valid = mayBeSlow ? inTime(() => validate(value)) : validate(value);
  return valid === true ? [] : (validate.errors ?? []);
}

/** Only a script's timeout can stop `$ref`s that multiply, or a pattern that backtracks. */
function inTime(run: () => unknown): unknown {
  timed.context.run = run;
  return timed.script.runInContext(timed.context, { timeout: mostMs });
}

function compile(schema: JsonObject): ValidateFunction {
  if (JSON.stringify(schema).length > kernelLimits.schemaBytes) {
    throw new Error(`it is larger than ${kernelLimits.schemaBytes / 1024} KB`);
  }
  // With `$async`, a validator would answer a promise in place of its verdict.
  const { $schema, $async: _, ...body } = schema;
  if ($schema !== undefined) return compileAs(dialectOf(String($schema)), body);
  try {
    return compileAs(Ajv2020, body);
  } catch {
    return compileAs(Ajv, body);
  }
}

function dialectOf(uri: string): Dialect {
  if (uri.includes('json-schema.org/draft/2020-12/')) return Ajv2020;
  if (uri.includes('json-schema.org/draft/2019-09/')) return Ajv2019;
  if (/json-schema\.org\/(draft-0[467]\/)?schema/.test(uri)) return Ajv;
  throw new Error(`it is written in an unknown draft, ${uri.slice(0, 100)}`);
}

function compileAs(Dialect: Dialect, schema: JsonObject): ValidateFunction {
  const options: Options = {
    strict: false,
    allErrors: true,
    verbose: true,
    ownProperties: true,
    meta: false,
    validateSchema: false,
    inlineRefs: false,
    logger: false,
    code: { regExp: Object.assign(matcherOf, { code: 'matcherOf' }) },
  };
  const ajv = new Dialect(options);
  addFormats(ajv);
  ajv.removeKeyword('id');
  ajv.addKeyword({
    keyword: 'x-unit',
    errors: false,
    validate: (unit: unknown, value: unknown) =>
      !isObject(value) || value.unit === undefined || value.unit === unit,
  });
  return ajv.compile(schema);
}

/** RE2 has no look-around, which common schemas use. Those patterns rely on the timeout. */
function matcherOf(pattern: string): { test(text: string): boolean; toString(): string } {
  try {
    const linear = compileRe2(pattern);
    // Ajv tells patterns apart by their text.
    return { test: (text) => linear.test(text), toString: () => `re2:${pattern}` };
  } catch {
    return new RegExp(pattern, /\\[pP]\{|\\u\{/.test(pattern) ? 'u' : '');
  }
}
