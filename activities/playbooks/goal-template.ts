import type { JsonObject } from '@countersign/workflows/protocol/capability';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { Submission } from '@countersign/workflows/protocol/goal';
import type { Playbook } from '@countersign/workflows/protocol/playbook';
import type { Inputs } from '@countersign/workflows/protocol/playbook-origin';
import { explainIssue, wordIssue } from '../documents/explain-issue';
import { jsonSchemaOf, schemaAt } from '../documents/kinds';
import { type Complaint, type FieldPath, fieldName } from '../documents/problem';
import { summaryOf } from '../expressions/expression';
import {
  compilerOver,
  expressionsIn,
  fillText,
  type Json,
  mapTexts,
  soleExpressionIn,
} from './templates';

const LONGEST_TITLE = 500;

/** When a text's templates are filled. Those of a command or a pattern never are. */
export function filledAt(path: FieldPath): 'start' | 'adoption' | 'never' {
  const field = fieldName(path);
  if (/^(?:workspace\.setup|done\.checks\[\d+\]\.(?:run|expect))$/.test(field)) return 'never';
  return path[0] === 'adopt' && path[2] === 'with' ? 'adoption' : 'start';
}

/** The Goal that these inputs make of a Playbook. */
export function submissionOf(playbook: Playbook, inputs: Inputs): Submission {
  const compile = compilerOver(['inputs']);
  const evaluate = (source: string): unknown => compile(source).evaluate({ inputs });
  const refusal = ({ field, message }: Complaint): CountersignError =>
    new CountersignError(
      'invalid',
      `With these inputs, the Playbook "${playbook.name}" makes no valid Goal. ${fieldName(['goal', ...field])}: ${message}.`,
    );
  const filled = mapTexts(playbook.goal, (text, field) => {
    try {
      return fillField(text, field, evaluate);
    } catch (error) {
      throw refusal({ field, message: summaryOf(error) });
    }
  });
  const parsed = parseGoal(playbook, filled);
  if (!Array.isArray(parsed)) return parsed;
  throw refusal(parsed[0] ?? { field: [], message: 'It does not fit the schema' });
}

export function parseGoal({ project }: Playbook, goal: JsonObject): Submission | Complaint[] {
  const result = Submission.safeParse({ ...goal, kind: 'goal', project }, { error: wordIssue });
  if (result.success) return result.data;
  const schema = jsonSchemaOf(Submission);
  return result.error.issues.flatMap((issue) => explainIssue(issue, schema));
}

function fillField(text: string, path: FieldPath, evaluate: (source: string) => unknown): Json {
  const when = filledAt(path);
  if (when === 'never' || expressionsIn(text).length === 0) return text;
  const sole = soleExpressionIn(text);
  // Text that was filled in now would be read again at the adoption, so it is left until then.
  if (when === 'adoption') {
    return sole !== null && /^\s*inputs\.\w+\s*$/.test(sole)
      ? (scalarOf(evaluate(sole)) ?? text)
      : text;
  }
  const takesText = schemaAt(jsonSchemaOf(Submission), path)?.type === 'string';
  const scalar = sole === null || takesText ? null : scalarOf(evaluate(sole));
  const filled = fillText(text, evaluate);
  return scalar ?? (path[0] === 'title' ? shortened(filled.trim()) : filled);
}

function scalarOf(value: unknown): number | boolean | null {
  if (typeof value === 'bigint') return Number(value);
  return typeof value === 'number' || typeof value === 'boolean' ? value : null;
}

function shortened(title: string): string {
  if (title.length <= LONGEST_TITLE) return title;
  return `${title.slice(0, LONGEST_TITLE - 1).toWellFormed()}…`;
}
