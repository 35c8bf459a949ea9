import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { InputType, Playbook } from '@countersign/workflows/protocol/playbook';
import type { Inputs, InputValue } from '@countersign/workflows/protocol/playbook-origin';
import type { InputView } from '@countersign/workflows/protocol/playbook-views';
import { Text } from '@countersign/workflows/protocol/primitives';
import { variableOf } from '@countersign/workflows/rules/playbook';
import { listed } from '@countersign/workflows/rules/wording';
import { didYouMean } from '../documents/did-you-mean';

type Reading = { value: InputValue } | { problem: string };

/** Linux starts no program that has an environment variable over 128 KB. */
const MOST_TEXT_BYTES = 100_000;

const wanted: Record<InputType, string> = {
  string: 'text',
  integer: 'a whole number, such as 7',
  number: 'a number, such as 0.5',
  boolean: 'true or false',
};

/** The inputs as declared, with each default and option in its input's type. */
export function inputsOf({
  inputs,
  inputOrder = [],
}: Pick<Playbook, 'inputs' | 'inputOrder'>): InputView[] {
  const order = [...inputOrder, ...Object.keys(inputs)];
  const entries = Object.entries(inputs).sort(([a], [b]) => order.indexOf(a) - order.indexOf(b));
  return entries.map(([name, written]) => {
    const input = typeof written === 'string' ? { type: written } : written;
    const typed = (value: InputValue): InputValue => convert(input.type, value) ?? value;
    return {
      name,
      type: input.type,
      description: input.description ?? null,
      default: input.default === undefined ? null : typed(input.default),
      options: input.options?.map(typed) ?? null,
      variable: variableOf(name),
    };
  });
}

/** Stored JSON has its keys sorted, so any other order is written down. */
export function withInputOrder(playbook: Playbook): Playbook {
  const names = Object.keys(playbook.inputs);
  if (playbook.inputOrder || names.join() === names.toSorted().join()) return playbook;
  return { ...playbook, inputOrder: names };
}

/** Every input's value, in its type. It throws with all that is wrong. */
export function readInputs(playbook: Playbook, given: Record<string, unknown>): Inputs {
  const declared = inputsOf(playbook);
  const names = declared.map(({ name }) => name);
  const problems = Object.keys(given)
    .filter((name) => !names.includes(name))
    .map((name) => `${unknownInput(name, names)}.`);
  const inputs: Inputs = {};
  for (const input of declared) {
    const reading = readInput(
      input,
      Object.hasOwn(given, input.name) ? given[input.name] : undefined,
    );
    if ('value' in reading) inputs[input.name] = reading.value;
    else problems.push(`The input "${input.name}" ${reading.problem}.`);
  }
  if (problems.length === 0) return inputs;
  const message = `The Playbook "${playbook.name}" cannot start. ${problems.slice(0, 10).join(' ')}`;
  throw new CountersignError('invalid', message);
}

export function unknownInput(name: string, names: string[]): string {
  const known = names.length > 0 ? `Its inputs are ${listed(names, 20)}` : 'It takes no inputs';
  return `It has no input "${name.slice(0, 100)}". ${didYouMean(name, names)}${known}`;
}

/** The value is never quoted back, since it may be long, or a secret in the wrong place. */
export function readInput(input: InputView, given: unknown): Reading {
  // GitHub sends `null` for an issue with an empty body.
  const raw =
    given ?? input.default ?? (given === null && input.type === 'string' ? '' : undefined);
  if (raw === undefined) return { problem: `is required. Give it ${wanted[input.type]}` };
  const value = convert(input.type, raw);
  if (value === undefined) return { problem: `must be ${wanted[input.type]}` };
  if (input.options && !input.options.includes(value)) {
    return { problem: `must be one of: ${listed(input.options.map(String), 20)}` };
  }
  if (typeof value !== 'string') return { value };
  if (Buffer.byteLength(value) > MOST_TEXT_BYTES) return { problem: 'is over 100 KB. Give less' };
  if (Text.safeParse(value).success) return { value };
  return { problem: 'holds a NUL or a broken Unicode character. Remove it' };
}

function convert(type: InputType, raw: unknown): InputValue | undefined {
  if (!['string', 'number', 'bigint', 'boolean'].includes(typeof raw)) return undefined;
  if (type === 'string') return String(raw);
  const word = String(raw).trim().toLowerCase();
  if (type === 'boolean') return ['true', 'false'].includes(word) ? word === 'true' : undefined;
  const number = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/.test(word)
    ? Number(word)
    : Number.NaN;
  const fits = type === 'integer' ? Number.isSafeInteger(number) : Number.isFinite(number);
  return fits ? number : undefined;
}
