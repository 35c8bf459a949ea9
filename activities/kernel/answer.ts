import { JsonObject } from '@countersign/workflows/protocol/capability';
import type { Phase } from '@countersign/workflows/protocol/definitions';
import type { Answer } from '@countersign/workflows/protocol/turn';
import { isObject, type Json } from '@countersign/workflows/rules/references';
import { z } from 'zod';
import { answerOf } from '../agents/answers/answer-of';
import { repeatedKey } from '../agents/answers/json-objects';
import { shapeIn, shapes } from '../agents/answers/shapes';
import { answerArguments } from './answer-arguments';
import { type KernelRefusal, refusal } from './refusal';
import { scrubJson } from './scrub-json';
import type { Session } from './session';
import type { Tool } from './tool';

const made = new Map<Phase, Tool>();

/** It shows the phase's schema, and reads its arguments as liberally as an answer in text. */
export function answerTool(phase: Phase): Tool {
  const tool = made.get(phase) ?? makeTool(phase);
  made.set(phase, tool);
  return tool;
}

function makeTool(phase: Phase): Tool {
  const { $schema: _, ...schema } = z.toJSONSchema(answerArguments(phase));
  return {
    name: 'answer',
    description: `Ends your turn. Give one of ${shapes[phase].field}, question and cannotProceed.`,
    readOnly: false,
    inputSchema: JsonObject.parse(schema),
    async run(session, given) {
      session.answer = answerIn(given, phase, session);
      session.journal.note({ kind: 'answered', answer: session.answer.kind });
      session.request.onAnswer();
      return { next: 'Your turn is over. Make no more calls.' };
    },
  };
}

function answerIn(given: Json, phase: Phase, { dependencies, request }: Session): Answer {
  const malformed = (problem: string): KernelRefusal =>
    refusal('INVALID_ARGUMENTS', 'arguments', problem, shapeIn(phase));
  if (!isObject(given)) throw malformed('The answer is not an object.');
  const key = repeatedKey(JSON.stringify(given));
  if (key !== null) throw malformed(`The answer gives \`${key.slice(0, 100)}\` twice.`);
  const said = scrubJson(dependencies.secrets, given);
  const read = answerOf(said, { phase, proposals: request.proposals ?? [] });
  if ('problem' in read) throw malformed(read.problem);
  if (read.answer.kind === 'done' && !read.answer.summary) {
    throw malformed('The answer has no `summary`.');
  }
  return read.answer;
}
