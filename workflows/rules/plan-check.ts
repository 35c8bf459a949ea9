import type { Descriptor, JsonObject } from '../protocol/capability';
import { type Diagnostic, kernelLimits } from '../protocol/kernel';
import type { EntryOf, Revisions } from '../protocol/kernel-record';
import { type Descriptors, type ExpandedStep, expandMacros } from './expand-macros';
import type { KernelState } from './kernel-state';
import { checkReferences } from './reference-check';
import { type Path, referencesIn } from './references';
import { barrierTo, checkScope, undescribed, unknownCapability } from './step-check';
import { plural } from './wording';

export type Question = Omit<EntryOf<'checked'>, 'kind' | 'diagnostics'>;

export interface Ground {
  descriptors: Descriptors;
  opened: Pick<EntryOf<'opened'>, 'situation' | 'write'>;
  state: Pick<KernelState, 'described' | 'refused'>;
  /** Checks an input against its schema, but for the values at `pending`. */
  checkInput(descriptor: Descriptor, input: JsonObject, pending: Path[]): Diagnostic[];
}

/** Why the plan may not run; empty if it may. Replay asks the same question of the same ground. */
export function checkPlan(question: Question, ground: Ground): Diagnostic[] {
  const { steps, macros, problem } = expandMacros(question.draft.steps, ground.descriptors);
  const ofMacros = checkEach(macros, (macro) => checkStep(macro, [], question, ground));
  // What is wrong with a macro's input would only be said again of its steps.
  const sound = steps.filter((step) => !ofMacros.some(({ at }) => at.startsWith(`${step.at}.`)));
  const found = problem
    ? [problem]
    : [
        ...ofMacros,
        ...checkEach(sound, (step) => checkStep(step, steps, question, ground)),
        ...checkWhole(steps, question, ground.descriptors),
      ].slice(0, kernelLimits.diagnostics);
  if (question.tool === 'read') {
    return found.map((each) => ({ ...each, at: each.at.replace('steps[0].', '') }));
  }
  return found.length > 0 && ground.state.refused.has(question.digest)
    ? [...found, repeatedPlan]
    : found;
}

/** Only a gate lets such a step run. */
export function writesOutside({ readOnly, inCheckout }: Descriptor): boolean {
  return !readOnly && !inCheckout;
}

export const repeatedPlan: Diagnostic = {
  code: 'REPEATED_PLAN',
  at: 'steps',
  message: 'This very plan was refused before.',
  mend: 'A repair must be a different plan. Change it as the other diagnostics say.',
};

export function staleBindings(bound: Revisions, now: Revisions): Diagnostic[] {
  return Object.keys(bound)
    .sort()
    .filter((pack) => bound[pack] !== now[pack])
    .map((pack) => ({
      code: 'STALE_BINDING',
      at: 'plan',
      message: `${pack} was at revision ${bound[pack]} for this plan, and is now at ${now[pack] ?? 'none'}.`,
      mend: 'Read what has changed, then propose again.',
    }));
}

function checkStep(
  step: ExpandedStep,
  steps: ExpandedStep[],
  { tool, draft, suspended }: Question,
  { descriptors, opened, state, checkInput }: Ground,
): Diagnostic[] {
  const descriptor = descriptors.get(step.capability);
  if (!descriptor) return [unknownCapability(step.capability, 'capability')];
  const barrier = barrierTo(descriptor, { ...opened.situation, suspended });
  if (barrier) return [barrier];
  // An undo's input is the capability's own work, and not the agent's.
  if (draft.undoes !== null) return [];
  if (step.via === null && !state.described.has(descriptor.id)) return [undescribed(descriptor.id)];
  if (tool === 'read' && !descriptor.readOnly && !descriptor.macro) {
    const message = `${descriptor.id} changes something, so read does not run it.`;
    const mend = 'Put it in a plan: propose, validate, commit.';
    return [{ code: 'NOT_READ_ONLY', at: 'capability', message, mend }];
  }
  const pending = referencesIn(step.input).map(({ path }) => path);
  const place = { steps, index: steps.indexOf(step), descriptors };
  return [
    ...(descriptor.macro ? [] : checkReferences(step, descriptor, place)),
    ...checkInput(descriptor, step.input, pending),
    ...checkScope(descriptor, step.input, opened.write),
  ];
}

function checkEach(
  steps: ExpandedStep[],
  check: (step: ExpandedStep) => Diagnostic[],
): Diagnostic[] {
  const found: Diagnostic[] = [];
  for (const step of steps) {
    found.push(...placed(step, check(step)));
    // Such a schema may have used up its time, and would again at each step.
    if (found.some(({ code }) => code === 'SCHEMA_UNUSABLE')) break;
  }
  return found;
}

function placed({ at, via }: ExpandedStep, diagnostics: Diagnostic[]): Diagnostic[] {
  return diagnostics.map((each) =>
    via === null
      ? { ...each, at: `${at}.${each.at}` }
      : { ...each, at: `${at}.capability`, message: `In the macro ${via}: ${each.message}` },
  );
}

function checkWhole(
  steps: ExpandedStep[],
  { callsLeft, bound, revisions }: Question,
  descriptors: Descriptors,
): Diagnostic[] {
  const found = staleBindings(bound, revisions);
  const twice = steps.find(({ id }, index) => id && steps.findIndex((s) => s.id === id) < index);
  if (twice) {
    const message = `Two steps have the id "${twice.id}".`;
    found.push({ code: 'BAD_REFERENCE', at: `${twice.at}.id`, message, mend: 'Rename one.' });
  }
  const used = steps.flatMap(({ capability }) => descriptors.get(capability) ?? []);
  const [inside, outside] = [used.find(({ inCheckout }) => inCheckout), used.find(writesOutside)];
  if (inside && outside) {
    const message = `${inside.id} works in the checkout now, but ${outside.id} runs after a gate.`;
    found.push({ code: 'MIXED_PLAN', at: 'steps', message, mend: 'Make two plans of it.' });
  }
  if (callsLeft !== null && steps.length > callsLeft) {
    const message = `The plan needs ${plural(steps.length, 'call')}, and the budget has ${callsLeft} left.`;
    const mend = 'Use fewer steps, or answer with what is left to do.';
    found.push({ code: 'OVER_BUDGET', at: 'steps', message, mend });
  }
  return found;
}
