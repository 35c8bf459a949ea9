import type { Facts } from '@countersign/workflows/protocol/policy';
import type { RuleGate } from '@countersign/workflows/protocol/verdict';
import type { Tried } from '@countersign/workflows/rules/verdict';
import { createCompiler, type Expression, summaryOf } from '../expressions/expression';
import { celTypesOf, celValuesOf, schemaOfGate } from './variable-types';

const MOST_CONDITIONS_KEPT = 2000;

const compilers = new Map<RuleGate, ReturnType<typeof createCompiler>>();
const conditions = new Map<string, Expression>();

/** A rule's `when`, typed for one kind of gate. It throws at a mistake. */
export function compileCondition(when: string, gate: RuleGate): Expression {
  const compile =
    compilers.get(gate) ?? createCompiler(celTypesOf(schemaOfGate(gate)), { loopDepth: 2 });
  compilers.set(gate, compile);
  if (conditions.size >= MOST_CONDITIONS_KEPT) conditions.clear();
  const key = `${gate}:${when}`;
  const condition = conditions.get(key) ?? compile(when);
  conditions.set(key, condition);
  return condition;
}

export function evaluateCondition(when: string, { gate, variables }: Facts): Tried['outcome'] {
  try {
    const value = compileCondition(when, gate).evaluate(celValuesOf(variables, schemaOfGate(gate)));
    return typeof value === 'boolean' ? value : { error: 'it is neither true nor false' };
  } catch (error) {
    return { error: summaryOf(error) };
  }
}
