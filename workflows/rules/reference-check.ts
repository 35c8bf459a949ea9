import type { Descriptor, JsonObject } from '../protocol/capability';
import type { Diagnostic } from '../protocol/kernel';
import type { Descriptors, ExpandedStep } from './expand-macros';
import { isObject, type Path, placeOf, referencesIn } from './references';
import { schemasAt, typesOf, unitsOf } from './schema-path';

type Flaw = Omit<Diagnostic, 'at'>;

interface Place {
  steps: ExpandedStep[];
  index: number;
  descriptors: Descriptors;
}

/** Whether each `$from` of a step names an earlier output that fits where it stands. */
export function checkReferences(step: ExpandedStep, own: Descriptor, place: Place): Diagnostic[] {
  return referencesIn(step.input).flatMap(({ path, source }) => {
    const flaw = flawOf(own, path, source, place);
    return flaw ? [{ ...flaw, at: placeOf('input', path) }] : [];
  });
}

function flawOf(own: Descriptor, path: Path, source: string | null, place: Place): Flaw | null {
  if (!own.takesReferences) {
    return {
      code: 'REFERENCE_NOT_ALLOWED',
      message: `${own.id} takes no $from: every value must be in what people sign.`,
      mend: 'Read the value first, and write it out.',
    };
  }
  if (source === null) return bad('This reference is malformed.', 'Write {"$from": "STEP.FIELD"}.');
  const [name, ...field] = source.split('.');
  const from = place.steps.findIndex(({ id }) => id === name);
  if (from < 0) return bad(`No step has the id "${name}".`, 'Give that `id` to an earlier step.');
  if (from >= place.index) {
    return {
      code: 'CYCLE',
      message: `"${source}" is the output of this step, or of a later one.`,
      mend: 'Put each step after those whose output it needs.',
    };
  }
  const giver = place.descriptors.get(place.steps[from]?.capability ?? '');
  if (!giver) return null;
  const given = schemasAt(giver.output, field);
  if (given.length > 0) return misfitOf(source, given, schemasAt(own.input, path));
  const { properties } = giver.output;
  const fields =
    Object.keys(isObject(properties) ? properties : {})
      .sort()
      .join(', ') || 'nothing';
  return bad(`${giver.id} returns no "${field.join('.')}".`, `It returns: ${fields}.`);
}

function misfitOf(source: string, given: JsonObject[], wanted: JsonObject[]): Flaw | null {
  const flaws = given.flatMap((output) => wanted.map((input) => mismatch(source, output, input)));
  return flaws.includes(null) ? null : (flaws[0] ?? null);
}

function mismatch(source: string, output: JsonObject, input: JsonObject): Flaw | null {
  const wrong = (code: Flaw['code'], is: string, needs: string): Flaw => ({
    code,
    message: `"${source}" is ${is}, but this input must be ${needs}.`,
    mend: 'Refer to an output that fits, or write the value out.',
  });
  const [has, takes] = [typesOf(output), typesOf(input)];
  const fits = (type: string): boolean =>
    takes.includes(type) || (type === 'integer' && takes.includes('number'));
  if (has.length > 0 && takes.length > 0 && !has.some(fits)) {
    return wrong('WRONG_TYPE', `of type ${has.join(' or ')}`, `of type ${takes.join(' or ')}`);
  }
  if (input['x-type'] !== undefined && input['x-type'] !== output['x-type']) {
    const is = output['x-type'] ? `of type ${output['x-type']}` : 'of no stated type';
    return wrong('WRONG_TYPE', is, `of type ${input['x-type']}`);
  }
  const [units, accepted] = [unitsOf(output), unitsOf(input)];
  if (accepted.length > 0 && !(units.length > 0 && units.every((u) => accepted.includes(u)))) {
    const is = `in ${units.join(' or ') || 'no stated unit'}`;
    return wrong('WRONG_UNIT', is, `in ${accepted.join(' or ')}`);
  }
  const bothList = isObject(output.items) && isObject(input.items);
  return bothList ? misfitOf(`${source}[]`, schemasAt(output, [0]), schemasAt(input, [0])) : null;
}

function bad(message: string, mend: string): Flaw {
  return { code: 'BAD_REFERENCE', message, mend };
}
