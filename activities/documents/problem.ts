export type FieldPath = readonly PropertyKey[];

/** Something wrong with a field, and how to mend it. */
export interface Complaint {
  field: FieldPath;
  message: string;
}

/** None, if there is no message. */
export function complain(
  field: FieldPath,
  message: string | false | null | undefined,
): Complaint[] {
  return message ? [{ field, message }] : [];
}

/** Something wrong in a file: where it is, and how to mend it. */
export interface Problem {
  file: string;
  line?: number;
  field?: FieldPath;
  message: string;
  /** Left out: `invalid`. */
  code?: 'too_large' | 'refused';
}

/** Such as `done.checks[0].run`. */
export function fieldName(path: FieldPath): string {
  return path
    .map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`))
    .join('')
    .replace(/^\./, '');
}
