import { z } from 'zod';
import type { KernelTool, ToolResult } from '../../kernel/kernel';
import type { AgentRequest, AgentResult } from '../adapter';
import { startOf } from '../excerpt';
import type { SecondChance } from '../prompts/ask-again';
import { readAnswer } from '../read-answer';
import type { ModelReply } from './ask-model';
import type { History } from './history';

type End = AgentResult['end'];

/** How one response went: it ends the turn, or these things failed in it. */
type Step = { end: End } | { failures: string[]; wrote: boolean };

interface Loop {
  request: AgentRequest;
  history: History;
  chance: SecondChance;
}

const BadAnswer = z.object({
  diagnostics: z.tuple([
    z.object({
      code: z.enum(['INVALID_ARGUMENTS', 'INVALID_JSON', 'DUPLICATE_KEY']),
      message: z.string(),
      mend: z.string(),
    }),
  ]),
});

export async function takeReply(reply: ModelReply, loop: Loop): Promise<Step> {
  return reply.calls.length > 0 ? callTools(reply, loop) : readText(reply, loop);
}

async function callTools(reply: ModelReply, { request, history, chance }: Loop): Promise<Step> {
  const { kernel } = request;
  const calls = reply.calls.map(({ tool, argumentsJson }) => ({ tool, argumentsJson }));
  const results = await kernel.callAll(calls);
  const answer = kernel.answer();
  if (answer) return { end: { kind: 'answered', answer } };
  // The kernel's diagnostic is what asks again.
  const malformed = malformedIn(results[calls.findIndex(({ tool }) => tool === 'answer')]);
  if (malformed && chance.offer(malformed) === null) return { end: malformed };
  history.addResults(reply, results);
  return {
    wrote: calls.some(({ tool }, index) => tool === 'commit' && results[index]?.ok),
    failures: calls.flatMap(({ tool, argumentsJson }, index) => {
      const result = results[index];
      // Each try at one plan has a token of its own.
      const asked = argumentsJson.replace(/"token":\s*"[^"]*"/, '');
      return result?.ok ? [] : [`${tool}: ${JSON.stringify(result?.content)} for ${asked}`];
    }),
  };
}

function malformedIn(result: ToolResult | undefined): End | null {
  const [bad] = BadAnswer.safeParse(result?.content).data?.diagnostics ?? [];
  return bad ? { kind: 'malformed', message: `${bad.message} ${bad.mend}` } : null;
}

function readText(reply: ModelReply, { request, history, chance }: Loop): Step {
  if (reply.finish === 'content-filter') {
    const reason = `The model refused, or its provider's filter did. ${startOf(reply.text, 1000)}`;
    return { end: { kind: 'answered', answer: { kind: 'cannotProceed', reason: reason.trim() } } };
  }
  const reminder = reminderFor(reply, request.kernel.tools);
  if (reminder) {
    history.addReminder(reply, reminder);
    return { failures: [reminder], wrote: false };
  }
  const end = readAnswer(reply.text, request, 'model');
  const again = chance.offer(end);
  if (again === null) return { end };
  history.addReminder(reply, again);
  return { failures: [], wrote: false };
}

function reminderFor({ text, finish }: ModelReply, tools: KernelTool[]): string | null {
  if (finish === 'length') return 'The reply was cut at the output limit. Take smaller steps.';
  if (!text) return 'The reply was empty. Call a tool, or end with `answer`.';
  if (finish === 'error' || finish === 'other') return 'The reply broke off. Try again.';
  const named = /"name":\s*"(\w+)",\s*"(?:arguments|parameters)"/.exec(text)?.[1];
  if (!text.includes('<tool_call>') && !tools.some(({ name }) => name === named)) return null;
  return 'The reply held a tool call as text, so nothing ran. Make it a real tool call.';
}
