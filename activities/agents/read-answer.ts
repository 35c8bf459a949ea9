import type { Capsule } from '@countersign/workflows/protocol/capsule';
import type { Phase } from '@countersign/workflows/protocol/definitions';
import { limits } from '@countersign/workflows/protocol/limits';
import type { AgentResult } from './adapter';
import { answerOf } from './answers/answer-of';
import { findAnswer, type Speaker } from './answers/find-answer';
import { repeatedKey } from './answers/json-objects';
import { shapeIn, shapes } from './answers/shapes';
import { endOf, startOf } from './excerpt';

const plainSummaryCharacters = 4000;

/** The answer in what an agent printed or said. */
export function readAnswer(
  said: string,
  { phase, capsule }: { phase: Phase; capsule: Pick<Capsule, 'proposals'> },
  speaker: Speaker,
): AgentResult['end'] {
  const malformed = (problem: string): AgentResult['end'] => ({
    kind: 'malformed',
    message: `${problem} ${shapeIn(phase)}`,
  });
  const text = withListNamed(said, phase);
  const found = findAnswer(text, phase, speaker);
  if (!found) {
    const summary = endOf(text, plainSummaryCharacters);
    return { kind: 'answered', answer: { kind: 'done', summary, citations: [] } };
  }
  if ('problem' in found) return malformed(found.problem);

  const json = text.slice(found.start, found.end);
  const bytes = Buffer.byteLength(json);
  if (bytes > limits.answerBytes) {
    const message =
      `The agent's answer is ${bytes} bytes, over the limit of 1 MB. ` +
      'Have it leave its work in files, and answer with a short summary.';
    return { kind: 'fault', message };
  }
  const key = repeatedKey(json);
  if (key !== null) return malformed(`The answer gives \`${startOf(key, 100)}\` twice.`);
  const read = answerOf(found.value, {
    phase,
    proposals: capsule.proposals?.map(({ id }) => id) ?? [],
  });
  return 'answer' in read ? { kind: 'answered', ...read } : malformed(read.problem);
}

/** Where the answer is one list, the list alone will do. */
function withListNamed(said: string, phase: Phase): string {
  if (phase !== 'challenge' && phase !== 'bid') return said;
  const bare = said
    .trim()
    .replace(/^```\w*|```$/g, '')
    .trim();
  const isList = /^\[\s*[{\]]/.test(bare) && bare.endsWith(']');
  return isList ? `{"${shapes[phase].field}": ${bare}}` : said;
}
