import type { Capsule } from '@countersign/workflows/protocol/capsule';
import { describeLine } from '@countersign/workflows/rules/line-comments';

/** One person's words as an item of a list, with those on single lines as a list inside it. */
export function renderComment({
  by,
  question,
  text,
  lines = [],
}: Capsule['comments'][number]): string {
  const who = question ? `${by}, answering ${JSON.stringify(question)}` : by;
  const onLines = lines.map((comment) => {
    const place = `${JSON.stringify(comment.path)}, ${describeLine(comment)}`;
    const words = comment.text.replaceAll('\n', '\n    ');
    return `  - On ${place}, which read ${JSON.stringify(comment.quote)}: ${words}`;
  });
  return [`${who}: ${text}`.trimEnd(), ...onLines].join('\n');
}
