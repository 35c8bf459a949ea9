import type { Playbook, Trigger } from '@countersign/workflows/protocol/playbook';
import type { InputView } from '@countersign/workflows/protocol/playbook-views';
import { checkSchedule } from '@countersign/workflows/rules/slots';
import type { Complaint, FieldPath } from '../documents/problem';
import { summaryOf } from '../expressions/expression';
import { checkGoalTemplate } from './check-goal-template';
import { inputsOf, readInput, unknownInput } from './inputs';
import { compilerOver, expressionsIn, isUnclosed } from './templates';
import { variablesOf } from './trigger-inputs';

/** What is wrong with a Playbook that fits its schema. It needs no service. */
export function checkPlaybook(playbook: Playbook): Complaint[] {
  const inputs = inputsOf(playbook);
  return [
    ...inputs.flatMap((input) => under(['inputs', input.name], checkInput(input, inputs))),
    ...playbook.triggers.flatMap((trigger, at) =>
      under(
        ['triggers', at],
        [...checkTiming(trigger), ...checkCondition(trigger), ...checkWith(trigger, inputs)],
      ),
    ),
    ...under(['goal'], checkGoalTemplate(playbook)),
  ];
}

function under(outer: FieldPath, complaints: Complaint[]): Complaint[] {
  return complaints.map(({ field, message }) => ({ field: [...outer, ...field], message }));
}

function checkInput(input: InputView, all: InputView[]): Complaint[] {
  const first = all.find(({ variable }) => variable === input.variable);
  if (first && first !== input) {
    const message = `This and "${first.name}" would both be ${input.variable}. Rename one`;
    return [{ field: [], message }];
  }
  return [
    ...(input.options ?? []).flatMap((option, at) => checkValue(input, option, ['options', at])),
    ...(input.default === null ? [] : checkValue(input, input.default, ['default'])),
  ];
}

function checkValue(input: InputView, value: unknown, field: FieldPath): Complaint[] {
  const reading = readInput(input, value);
  return 'problem' in reading ? [{ field, message: `This ${reading.problem}` }] : [];
}

function checkTiming({ cron, timezone }: Trigger): Complaint[] {
  if (cron) return checkSchedule({ cron, timezone });
  return timezone ? [{ field: ['timezone'], message: 'This goes with `cron`. Remove it' }] : [];
}

function checkCondition(trigger: Trigger): Complaint[] {
  if (trigger.when === undefined) return [];
  const field = ['when'];
  if (trigger.when.startsWith('${{')) {
    return [{ field, message: 'This is CEL already. Leave out the `${{` and `}}` around it' }];
  }
  const compiled = compileIn(trigger, trigger.when);
  if ('problem' in compiled) return [{ field, message: compiled.problem }];
  if (compiled.type === 'bool' || compiled.type === 'dyn') return [];
  return [{ field, message: `This gives a ${compiled.type}. It must be true or false` }];
}

function checkWith(trigger: Trigger, inputs: InputView[]): Complaint[] {
  const lacking = inputs
    .filter((input) => input.default === null && !Object.hasOwn(trigger.with, input.name))
    .map(({ name }) => ({
      field: ['with'],
      message: `The input "${name}" is required. Give it here, or give it a default`,
    }));
  const wrong = Object.entries(trigger.with).flatMap(([name, value]): Complaint[] => {
    const field = ['with', name];
    const input = inputs.find((each) => each.name === name);
    if (!input)
      return [
        {
          field,
          message: unknownInput(
            name,
            inputs.map((each) => each.name),
          ),
        },
      ];
    const text = String(value);
    if (isUnclosed(text)) return [{ field, message: 'A `${{` here is never closed. Add `}}`' }];
    if (expressionsIn(text).length === 0) return checkValue(input, value, field);
    return expressionsIn(text)
      .map((source) => compileIn(trigger, source))
      .flatMap((compiled) => ('problem' in compiled ? { field, message: compiled.problem } : []));
  });
  return [...wrong, ...lacking];
}

function compileIn(trigger: Trigger, source: string): { type: string } | { problem: string } {
  const variables = variablesOf(trigger);
  try {
    return compilerOver(variables)(source);
  } catch (error) {
    return { problem: `${summaryOf(error)}. This trigger may use ${variables.join(', ')}` };
  }
}
