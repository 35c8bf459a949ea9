import { messageOf } from '@countersign/workflows/protocol/errors';
import { type ASTNode, Environment, type ObjectSchema } from '@marcbachmann/cel-js';
import { refuseTooMuchWork, refuseUnbounded } from './bounds';
import { compileRe2 } from './pattern';
import { callsOf, textOf } from './syntax';

export interface Expression {
  ast: ASTNode;
  /** Its CEL type, such as `bool`. */
  type: string;
  evaluate(variables: object): unknown;
}

// The library's `matches` backtracks and cannot be replaced, so calls are renamed to ours.
// The names are of one length, which keeps every position in the source.
const RE2_MATCHES = 're2Test';
const MOST_PATTERNS_KEPT = 500;

const arithmetic: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
};

const patterns = new Map<string, ReturnType<typeof compileRe2>>();

function patternOf(source: string): ReturnType<typeof compileRe2> {
  if (patterns.size >= MOST_PATTERNS_KEPT) patterns.clear();
  const pattern = patterns.get(source) ?? compileRe2(source);
  patterns.set(source, pattern);
  return pattern;
}

/** Our one dialect of CEL, over these variables. Compiling throws at a mistake. */
export function createCompiler(
  types: ObjectSchema,
  { loopDepth }: { loopDepth: number },
): (source: string) => Expression {
  const cel = new Environment({ limits: { maxAstNodes: 500 } });
  for (const [name, type] of Object.entries(types)) {
    if (typeof type === 'string') cel.registerVariable(name, type);
    else cel.registerVariable({ name, schema: type });
  }
  cel.registerFunction(`string.${RE2_MATCHES}(string): bool`, (text: string, pattern: string) =>
    patternOf(pattern).test(text),
  );
  // People write `spent.usd * 2`, and not `2.0`.
  cel.registerOperator('int == double', (a, b) => Number(a) === Number(b));
  for (const [sign, apply] of Object.entries(arithmetic)) {
    for (const signature of [`int ${sign} double: double`, `double ${sign} int: double`]) {
      cel.registerOperator(signature, (a, b) => apply(Number(a), Number(b)));
    }
  }

  function parse(source: string): ReturnType<typeof cel.parse> {
    try {
      return cel.parse(source);
    } catch (error) {
      // The library bounds the depth of brackets, but a long run of signs overflows its stack.
      throw error instanceof RangeError ? new Error('It is nested too deeply. Simplify it') : error;
    }
  }

  return (source) => {
    const run = parse(withRe2(source, parse(source).ast));
    if (callsOf(run.ast, 'matches').length > 0) throw new Error('Write it as text.matches("…")');
    refuseUnbounded(run.ast, loopDepth);
    const { error, type = 'dyn' } = run.check();
    if (error) throw error;
    const evaluate = (variables: object): unknown => {
      refuseTooMuchWork(run.ast, variables);
      return run(variables);
    };
    return { ast: run.ast, type, evaluate };
  };
}

/** One line, without the library's picture of the source. */
export function summaryOf(error: unknown): string {
  const [line = ''] = messageOf(error).split('\n');
  return line.replaceAll(RE2_MATCHES, 'matches').replace(/\.$/, '');
}

function withRe2(source: string, root: ASTNode): string {
  return callsOf(root, 'matches').reduce((text, { args: [, receiver, [pattern]], end }) => {
    const literal = textOf(pattern);
    if (literal !== null) patternOf(literal);
    const [from, to] = [receiver.end, pattern?.start ?? end];
    const renamed = text.slice(from, to).replaceAll('matches', RE2_MATCHES);
    return text.slice(0, from) + renamed + text.slice(to);
  }, source);
}
