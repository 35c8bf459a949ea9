import type { Descriptor, JsonObject } from '@countersign/workflows/protocol/capability';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { type Diagnostic, kernelLimits } from '@countersign/workflows/protocol/kernel';
import { isObject, type Path, placeOf } from '@countersign/workflows/rules/references';
import type { ErrorObject } from 'ajv';
import { didYouMean } from '../documents/did-you-mean';
import { schemaErrors } from './compile-schema';

const mostErrors = 2000;
const choices = ['anyOf', 'oneOf', 'if', 'not', 'contains'];
const counts = [
  'minItems',
  'maxItems',
  'items',
  'additionalItems',
  'minProperties',
  'maxProperties',
];

/** What is wrong with an input; empty if nothing is. The values at `pending` are not known yet. */
export function checkInput(
  { id, input: schema }: Pick<Descriptor, 'id' | 'input'>,
  input: JsonObject,
  pending: Path[] = [],
): Diagnostic[] {
  let errors: ErrorObject[];
  try {
    errors = schemaErrors(schema, input);
  } catch (error) {
    const message = `The schema of ${id} cannot be checked: ${messageOf(error).slice(0, 200)}.`;
    const mend = 'Use another capability. An admin has to correct this one.';
    return [{ code: 'SCHEMA_UNUSABLE', at: 'input', message, mend }];
  }
  // The record keeps no order of keys, and replay must find the same diagnostics in the same order.
  const diagnostics = certain(errors, pending)
    .slice(0, mostErrors)
    .map((error) => explain(id, error))
    .sort((a, b) => (`${a.at} ${a.message}` < `${b.at} ${b.message}` ? -1 : 1));
  const distinct = new Map(diagnostics.map((each) => [`${each.at} ${each.message}`, each]));
  return [...distinct.values()].slice(0, kernelLimits.diagnostics);
}

/** The errors that no value at a pending place could mend. */
function certain(errors: ErrorObject[], pending: Path[]): ErrorObject[] {
  const isWithin = (inner: string, outer: string): boolean => `${inner}/`.startsWith(`${outer}/`);
  const pointers = pending.map((path) =>
    path.map((key) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`).join(''),
  );
  const undecided = errors
    .filter(({ keyword }) => choices.includes(keyword))
    .map(({ instancePath }) => instancePath)
    .filter((place) => pointers.some((pointer) => isWithin(pointer, place)));
  const open = [...new Set([...pointers, ...undecided])];
  return errors.filter(({ instancePath }) => !open.some((place) => isWithin(instancePath, place)));
}

function explain(id: string, error: ErrorObject): Diagnostic {
  const { keyword, params, data, parentSchema } = error;
  const path = pathOf(error.instancePath);
  const at = placeOf('input', path);
  const unit = parentSchema?.['x-unit'];
  const fields = Object.keys(parentSchema?.properties ?? {}).sort();
  const allowed = JSON.stringify(params.allowedValues ?? params.allowedValue)?.slice(0, 300);
  const said = (code: Diagnostic['code'], what: string, mend: string, place = at): Diagnostic => ({
    code,
    at: place.slice(0, 300),
    message: `For ${id}, ${place.slice(0, 300)} ${what.slice(0, 300)}.`,
    mend,
  });

  if (keyword === 'x-unit' || (keyword === 'type' && unit && namesOtherUnit(data, unit))) {
    return said('WRONG_UNIT', `must be in ${unit}`, `Convert the value to ${unit}.`);
  }
  if (allowed && path.at(-1) === 'unit') {
    return said('WRONG_UNIT', `must be ${allowed}`, 'Convert the value to such a unit.');
  }
  if (keyword === 'required') {
    const { missingProperty: field } = params;
    const code = field === 'unit' ? 'WRONG_UNIT' : 'INVALID_INPUT';
    return said(code, 'is missing', 'Add it.', placeOf(at, [field]));
  }
  if (keyword === 'additionalProperties') {
    const { additionalProperty: field } = params;
    const mend = `${didYouMean(field, fields)}It takes: ${fields.slice(0, 30).join(', ') || 'nothing'}.`;
    return said('INVALID_INPUT', 'is not a field', mend, placeOf(at, [field]));
  }
  const what = error.message ?? 'is not valid';
  if (keyword === 'type') {
    return said('WRONG_TYPE', what, `Give a JSON ${params.type}${unit ? `, in ${unit}` : ''}.`);
  }
  if (counts.includes(keyword)) return said('WRONG_COUNT', what, 'Give as many as it takes.');
  return said('INVALID_INPUT', what, allowed ? `Use ${allowed}.` : 'Follow the schema.');
}

function pathOf(pointer: string): Path {
  return pointer
    .split('/')
    .slice(1)
    .map((key) =>
      /^\d+$/.test(key) ? Number(key) : key.replaceAll('~1', '/').replaceAll('~0', '~'),
    );
}

/** `"2 in"`, where millimetres are wanted. */
function namesOtherUnit(value: unknown, unit: string): boolean {
  if (isObject(value)) return value.unit !== undefined && value.unit !== unit;
  if (typeof value !== 'string') return false;
  const named = /^-?[\d.]{1,30} ?([^\d\s.]\S{0,19})$/.exec(value)?.[1];
  return named !== undefined && named !== unit;
}
