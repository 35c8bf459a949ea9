import type { LineComment } from '@countersign/workflows/protocol/line-comment';
import { describeLine } from '@countersign/workflows/rules/line-comments';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { Colors } from './colors';
import { exact, lines, remark } from './layout';

export function renderLineComments(comments: LineComment[] | undefined, colors: Colors): string {
  return lines(
    ...(comments ?? []).map((comment) => {
      const place = `${exact(comment.path)}, ${describeLine(comment)}`;
      return remark(`${place}: ${colors.dim(visibleLine(comment.quote))}`, [comment.text], colors);
    }),
  );
}
