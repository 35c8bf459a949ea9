import type { JsonObject } from '../protocol/capability';
import type { Effect, Step } from '../protocol/effect';
import type { GateRequest } from '../protocol/gate';
import type { GoalView } from '../protocol/views';
import { isObject, type Json, sourceOf } from './references';

// How a plan's steps read, the same in the console, the CLI and notifications.

export interface InputRow {
  /** `holes[0].radius`. */
  place: string;
  /** A string as it is; any other value as JSON, or as `10 mm`; or our own words for a `$from`. */
  form: 'text' | 'json' | 'reference';
  value: string;
}

export interface Trait {
  text: string;
  warns: boolean;
}

/** Every value of an input, one to a row. Two inputs that differ never give the same rows. */
export function inputRows(input: JsonObject, earlier: Pick<Step, 'id'>[]): InputRow[] {
  function rowsOf(value: Json, place: string): InputRow[] {
    const reference = describeReference(sourceOf(value), earlier);
    if (reference) return [{ place, form: 'reference', value: reference }];
    if (typeof value === 'string' && readsAsText(value)) return [{ place, form: 'text', value }];
    if (Array.isArray(value) && !value.every((item) => typeof item === 'number')) {
      return value.flatMap((item, index) => rowsOf(item, `${place}[${index}]`));
    }
    const quantity = quantityIn(value);
    if (quantity) return [{ place, form: 'json', value: quantity }];
    if (isObject(value) && Object.keys(value).length > 0) return fieldsOf(value, `${place}.`);
    const json = Array.isArray(value) ? `[${value.join(', ')}]` : JSON.stringify(value);
    return [{ place, form: 'json', value: json }];
  }
  function fieldsOf(object: JsonObject, prefix: string): InputRow[] {
    return Object.entries(object).flatMap(([key, value]) =>
      rowsOf(value, prefix + (/^[\w$-]+$/.test(key) ? key : JSON.stringify(key))),
    );
  }
  return fieldsOf(input, '');
}

function quantityIn(json: Json): string | null {
  if (!isObject(json) || Object.keys(json).length !== 2) return null;
  const { value, unit } = json;
  const fits = typeof value === 'number' && typeof unit === 'string' && /^[a-zA-Z]\w*$/.test(unit);
  return fits ? `${value} ${unit}` : null;
}

/** Otherwise it is quoted: it is blank, has space at an end, or could pass for another type. */
function readsAsText(text: string): boolean {
  if (text.trim() === '') return false;
  if (text.includes('\n')) return true;
  return (
    text === text.trim() &&
    !/^(?:true|false|null|-?\d+(?:\.\d+)?(?:e[+-]\d+)?(?: [a-zA-Z]\w*)?|["[{].*)$/s.test(text)
  );
}

function describeReference(source: string | null, earlier: Pick<Step, 'id'>[]): string | null {
  if (source === null) return null;
  const [id, ...path] = source.split('.');
  const number = earlier.findIndex((step) => step.id === id) + 1;
  if (number === 0) return null;
  return `the result of step ${number}${path.length > 0 ? ` (its ${path.join('.')})` : ''}`;
}

export function traitsOf({ readOnly, destructive, reversible }: Step): Trait[] {
  if (readOnly) return [{ text: 'Only reads', warns: false }];
  const undoing = { text: reversible ? 'Can be undone' : 'Cannot be undone', warns: !reversible };
  if (destructive === undefined) return [undoing];
  const text = destructive ? 'Destructive: it may overwrite or delete' : 'Not destructive';
  return [undoing, { text, warns: destructive }];
}

export function cannotBeUndone({ readOnly, reversible }: Step): boolean {
  return !readOnly && !reversible;
}

/** The steps that a gate is about. */
export function stepsIn(request: GateRequest): Step[] {
  if (request.kind === 'unknown') return [request.step];
  return 'plan' in request ? request.plan.steps : [];
}

/** Why a step is in doubt, without the advice on where to look, which a gate gives apart. */
export function doubtIn({ detail, step }: Extract<GateRequest, { kind: 'unknown' }>): string {
  return detail.replace(` Look at ${step.target} yourself.`, '');
}

/** Which agent committed the plan, if an agent did. */
export function commitOf(request: GateRequest): Extract<GateRequest, { kind: 'action' }>['commit'] {
  return request.kind === 'action' ? request.commit : undefined;
}

/** What came of a step in the end: its last attempt. */
export function effectAt(effects: Effect[], gate: string, index: number): Effect | undefined {
  return effects.findLast((effect) => effect.gate === gate && effect.index === index);
}

/** Those of a Goal's adoption and of its revert, which belong to no commit. */
export function otherEffects({ effects, commits }: GoalView): Effect[] {
  return effects.filter(({ gate }) => !commits.some(({ commit }) => commit === gate));
}

/** The page of what a step made, such as a pull request. */
export function linkOf({ step, output: { url } }: Effect): string | null {
  const isPage = typeof url === 'string' && /^https?:\/\/[!-~]+$/.test(url);
  return isPage && !step.readOnly ? url : null;
}
