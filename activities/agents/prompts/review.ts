import type { Capsule } from '@countersign/workflows/protocol/capsule';
import { paragraphs } from './markdown';

const review = `Review the change below, which your files already hold. You had no part in it: \
judge it by the task and by what the files do, and take nobody's word. Look for what the checks \
miss, such as a case left out, a broken constraint, a weakened test, or a change nobody asked for.

Fail it only for a defect that should stop its adoption, since a fail sends it back to the writer. \
Each finding says where, what is wrong, and how you know. Mend nothing: any file that you change is \
discarded.`;

const preferences = `Judge each of the task's preferences too, in its own words, with \`met\` null \
if you cannot tell. A preference that is not met is never a reason to fail.`;

export function reviewPrompt({ goal }: Capsule): string {
  return paragraphs(review, goal.prefer.length > 0 && preferences);
}
