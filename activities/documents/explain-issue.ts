import type { z } from 'zod';
import { didYouMean } from './did-you-mean';
import { fieldsOf, type JsonSchema, schemaAt } from './kinds';
import type { Complaint, FieldPath } from './problem';

const typeNames: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'fields with values',
  record: 'names with values',
};

const noForm = 'Give text here, or for a secret in `env`, { env: NAME } or { file: PATH }';

/**
 * Plain words for the issues whose schema gives none. Only a keyword is ever quoted back, since a
 * value in the wrong place may be a secret.
 */
export function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return wordWrongType(issue.expected, issue.input);
    case 'invalid_value':
      return wordWrongChoice(issue.values.map(String), issue.input, issue.path?.at(-1));
    case 'too_small':
      if (issue.origin === 'string' || issue.origin === 'array') {
        return 'This is empty. Fill it in, or leave an optional field out';
      }
      return `Give ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
    case 'too_big': {
      const unit = { string: ' characters', array: ' items' }[String(issue.origin)] ?? '';
      return `This is over the limit. Give at most ${issue.maximum}${unit}`;
    }
    case 'invalid_format':
      return issue.format === 'date'
        ? 'Give a real date with the year first, as 2026-03-04. In one such as 04/03/2026, day and month could be either way round'
        : undefined;
    case 'invalid_key':
      return issue.issues[0]?.message;
    case 'invalid_union':
      return noForm;
    default:
      return undefined;
  }
}

function wordWrongType(expected: string, input: unknown): string {
  const wanted = typeNames[expected] ?? expected;
  if (input === undefined) return `This field is required. Add it, with ${wanted}`;
  if (input === null) return `This has no value. Give it ${wanted}, or leave an optional field out`;
  if (
    expected === 'string' &&
    typeof input === 'object' &&
    !Array.isArray(input) &&
    ['group', 'user', 'role'].some((key) => key in input)
  ) {
    return 'Leave out the space after the colon, as in group:owners';
  }
  if (expected === 'array') return 'Give a list, even of one: [first, second]';
  if (expected === 'number') return 'Give a plain number, such as 2, with no quotes, unit or comma';
  if (expected === 'string')
    return 'Give text. Put it in quotes if it holds ": " or starts with [ or {';
  return `Give ${wanted}`;
}

function wordWrongChoice(
  choices: string[],
  input: unknown,
  field: PropertyKey | undefined,
): string {
  const use = `Use ${choices.join(' or ')}`;
  if (input === undefined) return `This field is required. ${use}`;
  if (field === 'version')
    return 'This Countersign reads only version 1. Write `version: 1`, with no quotes, or upgrade';
  return `That is not one of the choices. ${didYouMean(String(input), choices)}${use}`;
}

/** A complaint for each field that an issue is about, with what the schema can add. */
export function explainIssue(issue: z.core.$ZodIssue, root: JsonSchema): Complaint[] {
  const meant = issue.code === 'invalid_union' ? meantForm(issue) : undefined;
  if (meant) {
    return meant.flatMap((inner) =>
      explainIssue({ ...inner, path: [...issue.path, ...inner.path] }, root),
    );
  }
  const fields = fieldsOf(schemaAt(root, issue.path));
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({
      field: [...issue.path, key],
      message: unknownField(key, issue.path, root),
    }));
  }
  const listFields = issue.code === 'invalid_type' && fields.length > 0;
  const message = listFields
    ? `${issue.message}. Its fields are ${fields.join(', ')}`
    : issue.message;
  return [{ field: issue.path, message }];
}

/** Where a field takes several forms, the issues of the one that it most nearly has. */
function meantForm({
  message,
  errors,
}: z.core.$ZodIssueInvalidUnion): z.core.$ZodIssue[] | undefined {
  // A union's own words, such as those for a secret, say more.
  if (message !== noForm) return undefined;
  const isOtherType = ({ code, path }: z.core.$ZodIssue): boolean =>
    path.length === 0 && (code === 'invalid_type' || code === 'invalid_union');
  const near = errors.filter((issues) => !issues.some(isOtherType));
  return near.findLast((issues) => issues.some(({ path }) => path.length > 0)) ?? near.at(-1);
}

function unknownField(key: string, path: FieldPath, root: JsonSchema): string {
  const fields = fieldsOf(schemaAt(root, path));
  const parent = fieldsOf(root).find((name) => fieldsOf(schemaAt(root, [name])).includes(key));
  if (parent) return `Unknown field here. It belongs under "${parent}"`;
  if (fieldsOf(root).includes(key)) return 'Unknown field here. It belongs at the top level';
  const advice = didYouMean(key, fields).trim() || `The fields here are ${fields.join(', ')}`;
  return `Unknown field. ${advice}`;
}
