import { limits } from '@countersign/workflows/protocol/limits';
import { z } from 'zod';
import type { AgentResult } from './adapter';
import { endOf } from './excerpt';
import { lastJsonObject } from './last-json';

const Said = z.object({
  cannotProceed: z.string().trim().min(1).nullish(),
  question: z.string().trim().min(1).nullish(),
  summary: z.string().nullish(),
  citations: z.array(z.string()).nullish(),
});

const answerFields = ['summary', 'question', 'cannotProceed'];
const plainSummaryCharacters = 4000;

/**
 * The answer in what an agent printed or said. A program may log after its answer, so for it the
 * last JSON counts `anywhere`; a model may quote JSON in its prose, so for it only `at the end`.
 */
export function readAnswer(text: string, where: 'anywhere' | 'at the end'): AgentResult['end'] {
  const found = lastJsonObject(text, where);
  if (!found || !answerFields.some((field) => field in found.value)) {
    const summary = endOf(text, plainSummaryCharacters);
    return { kind: 'answered', answer: { kind: 'done', summary, citations: [] } };
  }
  if (found.bytes > limits.answerBytes) {
    const message =
      `The agent's answer is ${found.bytes} bytes, over the limit of 1 MB. ` +
      'Have it leave its work in files, and answer with a short summary.';
    return { kind: 'fault', message };
  }
  const said = Said.safeParse(found.value);
  if (!said.success) {
    const message =
      `The agent's answer has a bad \`${said.error.issues[0]?.path.join('.')}\`. It must be ` +
      '{"summary": TEXT, "citations": [TEXT]}, {"question": TEXT} or {"cannotProceed": TEXT}.';
    return { kind: 'fault', message };
  }
  const { cannotProceed: reason, question, summary, citations } = said.data;
  if (reason) return { kind: 'answered', answer: { kind: 'cannotProceed', reason } };
  if (question) return { kind: 'answered', answer: { kind: 'question', question } };
  return {
    kind: 'answered',
    answer: { kind: 'done', summary: summary ?? '', citations: citations ?? [] },
  };
}
