import type { Answer } from '@countersign/workflows/protocol/turn';
import { z } from 'zod';
import { defineTool } from './tool';

const Said = z
  .strictObject({
    summary: z.string().trim().optional().describe('What you did or found'),
    citations: z
      .array(z.string())
      .max(200)
      .default([])
      .describe('The `cite` of reads that bear it out'),
    question: z.string().trim().optional().describe('What a person must tell you first'),
    cannotProceed: z.string().trim().optional().describe('Why it cannot be done'),
  })
  .refine(
    ({ summary, question, cannotProceed }) => summary || question || cannotProceed,
    'Give `summary`, `question` or `cannotProceed`',
  );

export const answer = defineTool({
  name: 'answer',
  description: 'Ends your turn. Give one of summary, question and cannotProceed.',
  readOnly: false,
  arguments: Said,
  async run(session, said) {
    session.answer = answerOf(said, session.dependencies.secrets.scrub);
    session.journal.note({ kind: 'answered', answer: session.answer.kind });
    session.request.onAnswer();
    return { next: 'Your turn is over. Make no more calls.' };
  },
});

/** As with an answer in text, the least hopeful part counts. */
function answerOf(said: z.infer<typeof Said>, scrub: (text: string) => string): Answer {
  const { summary = '', citations, question, cannotProceed } = said;
  if (cannotProceed) return { kind: 'cannotProceed', reason: scrub(cannotProceed) };
  if (question) return { kind: 'question', question: scrub(question) };
  return { kind: 'done', summary: scrub(summary), citations: citations.map(scrub) };
}
