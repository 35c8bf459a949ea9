import type { Descriptor, DraftStep, JsonObject } from '../protocol/capability';
import { type Diagnostic, kernelLimits } from '../protocol/kernel';
import { isObject, type Json, replaceReferences, sourceOf, valueAt } from './references';

export type Descriptors = ReadonlyMap<string, Descriptor>;

export interface ExpandedStep extends DraftStep {
  /** The place of the agent's own step that it came from. */
  at: string;
  /** The macro that it is a step of. */
  via: string | null;
}

interface Expansion {
  steps: ExpandedStep[];
  /** The steps that named a macro, and so are in `steps` no longer. */
  macros: ExpandedStep[];
  problem: Diagnostic | null;
}

/** By `id` or `id@major`. */
export function findDescriptor(descriptors: Descriptors, name: string): Descriptor | undefined {
  const found = descriptors.get(name) ?? descriptors.get(name.replace(/@\d+$/, ''));
  return found && [found.id, `${found.id}@${found.major}`].includes(name) ? found : undefined;
}

/** A macro's last step takes its name, and so gives its output. The others are `NAME/THEIR_OWN`. */
export function expandMacros(drafts: DraftStep[], descriptors: Descriptors): Expansion {
  const expansion: Expansion = { steps: [], macros: [], problem: null };
  const add = (step: ExpandedStep, within: string[]): void => {
    if (expansion.problem) return;
    const descriptor = findDescriptor(descriptors, step.capability);
    const named = { ...step, capability: descriptor?.id ?? step.capability };
    if (!descriptor?.macro) {
      if (expansion.steps.push(named) > kernelLimits.steps) expansion.problem = tooMany;
    } else if (within.includes(descriptor.id) || within.length >= kernelLimits.macroDepth) {
      expansion.problem = endless(step.at, [...within, descriptor.id]);
    } else {
      const prefix = step.id ?? `${expansion.macros.length + 1}`;
      if (expansion.macros.push(named) > kernelLimits.steps) expansion.problem = tooMany;
      for (const inner of stepsOf(descriptor, named, prefix))
        add(inner, [...within, descriptor.id]);
    }
  };
  for (const [index, draft] of drafts.entries()) {
    add({ ...draft, at: `steps[${index}]`, via: null }, []);
  }
  return expansion;
}

function stepsOf(descriptor: Descriptor, call: ExpandedStep, prefix: string): ExpandedStep[] {
  const given = { ...defaultsOf(descriptor.input), ...call.input };
  return (descriptor.macro ?? []).map((step, index, all) => {
    const id = index === all.length - 1 ? call.id : step.id && `${prefix}/${step.id}`;
    const input = replaceReferences(step.input, (source) => {
      const [from, ...path] = source.split('.');
      return from === 'input' ? argumentAt(given, path) : { $from: `${prefix}/${source}` };
    });
    return {
      ...(id && { id }),
      capability: step.capability,
      input,
      at: call.at,
      via: descriptor.id,
    };
  });
}

/** A field of an argument that is itself a reference is a longer reference. */
function argumentAt(value: Json | undefined, path: string[]): Json | undefined {
  const [key, ...rest] = path;
  if (key === undefined) return value;
  const source = sourceOf(value);
  if (source !== null) return { $from: [source, ...path].join('.') };
  return argumentAt(valueAt(value, [key]), rest);
}

function defaultsOf({ properties }: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(isObject(properties) ? properties : {}).flatMap(([key, schema]) =>
      isObject(schema) && schema.default !== undefined ? [[key, schema.default]] : [],
    ),
  );
}

const tooMany: Diagnostic = {
  code: 'TOO_MANY_STEPS',
  at: 'steps',
  message: `With its macros expanded, the plan has more than ${kernelLimits.steps} steps.`,
  mend: 'Split it into several plans.',
};

function endless(at: string, macros: string[]): Diagnostic {
  return {
    code: 'CYCLE',
    at: `${at}.capability`,
    message: `These macros contain themselves, or lie too deep: ${macros.join(' > ')}.`,
    mend: 'Write out the steps that you need.',
  };
}
