import type { Outcome } from '@countersign/workflows/rules/watch/score';
import { EvaluationError } from '@marcbachmann/cel-js';
import { createCompiler, type Expression, summaryOf } from '../../expressions/expression';

const types = { record: 'map', lookups: 'map' };

/** `where`, a dimension or a red line. It throws at a mistake. */
export const compileRule = createCompiler(types, { loopDepth: 2 });

/** A part of a rule that speaks of one row of a lookup, under this name. */
export function compileOverRow(name: string, source: string): Expression {
  return createCompiler({ [name]: 'map' }, { loopDepth: 0 })(source);
}

/** A field that is `null` is as absent as one that is not there. */
export function outcomeOf(expression: Expression, variables: object): Outcome {
  // Where most rows lack a field, the stacks of those errors would be most of a Round's time.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return { value: expression.evaluate(variables) };
  } catch (error) {
    const why = summaryOf(error);
    const code = error instanceof EvaluationError ? error.code : '';
    if (code === 'no_such_key')
      return { absent: why.replace('No such key: ', 'there is no field ') };
    if (code === 'index_out_of_bounds') return { absent: 'a list that it reads is too short' };
    const isNull = /overload/.test(code) && /\bnull\b/.test(why);
    if (isNull) return { absent: 'a field that it reads is null' };
    const isText = /overload/.test(code) && /string/.test(why) && /double|int/.test(why);
    return { fault: isText ? `${why}. If that text holds a number, read it with double(…)` : why };
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}
