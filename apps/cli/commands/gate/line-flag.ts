import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { LineCommentDraft } from '@countersign/workflows/protocol/line-comment';
import { visibleLine } from '@countersign/workflows/rules/visible-text';

/** `PATH:LINE:TEXT`. A minus before the number counts the line in the file as it was. */
export function parseLineFlag(value: string): LineCommentDraft {
  const [, path, minus, line, text] = /^(.+?):(-?)([1-9]\d{0,8}):\s*(\S.*)$/s.exec(value) ?? [];
  if (path && text) return { path, side: minus ? 'before' : 'after', line: Number(line), text };
  throw new CountersignError(
    'invalid',
    `--line takes PATH:LINE:TEXT, such as "src/cart.js:12:Round here", and not "${visibleLine(value, 80)}". For a removed line, write its old number as -12.`,
  );
}
