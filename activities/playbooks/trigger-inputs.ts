import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Trigger } from '@countersign/workflows/protocol/playbook';
import { summaryOf } from '../expressions/expression';
import { compilerOver, fillText, soleExpressionIn } from './templates';

/** What a trigger's `when` and `with` may use. */
export function variablesOf({ after }: Trigger): string[] {
  return after ? ['goal', 'artifact', 'inputs'] : ['event'];
}

/** The trigger's `with`, filled in; `null` if its `when` is false. */
export function inputsOfTrigger(
  trigger: Trigger,
  variables: object,
): Record<string, unknown> | null {
  const compile = compilerOver(variablesOf(trigger));
  const evaluate = (source: string): unknown => compile(source).evaluate(variables);
  const holds = attempt('when', () => {
    const value = evaluate(trigger.when ?? 'true');
    if (typeof value !== 'boolean') throw new Error('it is neither true nor false');
    return value;
  });
  if (!holds) return null;
  const fill = (text: string): unknown => {
    const sole = soleExpressionIn(text);
    return sole === null ? fillText(text, evaluate) : evaluate(sole);
  };
  return Object.fromEntries(
    Object.entries(trigger.with).map(([name, value]) => [
      name,
      typeof value === 'string' ? attempt(`with.${name}`, () => fill(value)) : value,
    ]),
  );
}

function attempt<T>(field: string, evaluate: () => T): T {
  try {
    return evaluate();
  } catch (error) {
    const message = `The trigger's \`${field}\` could not be evaluated: ${summaryOf(error)}. Test for a field that may be absent with has().`;
    throw new CountersignError('invalid', message);
  }
}
