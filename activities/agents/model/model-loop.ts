import type { Kernel, KernelTool } from '../../kernel/kernel';
import type { AgentRequest, AgentResult } from '../adapter';
import { startOf } from '../excerpt';
import { fault } from '../faults';
import { readAnswer } from '../read-answer';
import { askModel, type ModelReply } from './ask-model';
import type { ConnectedModel } from './connect-model';
import { createHistory, type History } from './history';
import { renderLeanTask } from './lean-prompt';
import { providerFault } from './provider-fault';

type End = AgentResult['end'];

/** How one response went: it ends the turn, or these things failed in it. */
type Step = { end: End } | { failures: string[]; wrote: boolean };

const mostRepeats = 3;

/** Asks the model and hands its calls to the kernel, until it answers or is stopped. */
export async function runModelLoop(
  request: AgentRequest,
  model: ConnectedModel,
  { mostSteps, onSaid }: { mostSteps: number; onSaid(text: string): void },
): Promise<End> {
  const { agent, capsule, kernel, signal } = request;
  const history = createHistory(renderLeanTask(capsule));
  const repeats = new Map<string, number>();
  for (let count = 0; count < mostSteps; count++) {
    if (signal.aborted) return { kind: 'aborted' };
    let reply: ModelReply;
    try {
      reply = await askModel({ model, tools: kernel.tools, messages: history.messages(), signal });
    } catch (error) {
      return signal.aborted ? { kind: 'aborted' } : providerFault(agent, error);
    }
    if (reply.text) onSaid(reply.text);

    const step =
      reply.calls.length > 0
        ? await callTools(reply, kernel, history)
        : readText(reply, kernel.tools, history);
    if ('end' in step) return step.end;
    if (step.wrote) repeats.clear();
    for (const failure of new Set(step.failures)) {
      const times = (repeats.get(failure) ?? 0) + 1;
      if (times === mostRepeats && !signal.aborted) return stuck(failure);
      repeats.set(failure, times);
    }
  }
  // Its work may be sound, and the checks will say.
  const summary = `The agent was stopped after ${mostSteps} model calls, before it answered.`;
  return { kind: 'answered', answer: { kind: 'done', summary, citations: [] } };
}

async function callTools(reply: ModelReply, kernel: Kernel, history: History): Promise<Step> {
  const calls = reply.calls.map(({ tool, argumentsJson }) => ({ tool, argumentsJson }));
  const results = await kernel.callAll(calls);
  const answer = kernel.answer();
  if (answer) return { end: { kind: 'answered', answer } };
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

function readText(reply: ModelReply, tools: KernelTool[], history: History): Step {
  if (reply.finish === 'content-filter') {
    const reason = `The model refused, or its provider's filter did. ${startOf(reply.text, 1000)}`;
    return { end: { kind: 'answered', answer: { kind: 'cannotProceed', reason: reason.trim() } } };
  }
  const reminder = reminderFor(reply, tools);
  if (!reminder) return { end: readAnswer(reply.text, { phase: 'execute', capsule: {} }, 'model') };
  history.addReminder(reply, reminder);
  return { failures: [reminder], wrote: false };
}

function reminderFor({ text, finish }: ModelReply, tools: KernelTool[]): string | null {
  if (finish === 'length') return 'The reply was cut at the output limit. Take smaller steps.';
  if (!text) return 'The reply was empty. Call a tool, or end with `answer`.';
  if (finish === 'error' || finish === 'other') return 'The reply broke off. Try again.';
  const named = /"name":\s*"(\w+)",\s*"(?:arguments|parameters)"/.exec(text)?.[1];
  if (!text.includes('<tool_call>') && !tools.some(({ name }) => name === named)) return null;
  return 'The reply held a tool call as text, so nothing ran. Make it a real tool call.';
}

function stuck(failure: string): End {
  const what = `failed in the same way ${mostRepeats} times, and was ended (${startOf(failure, 600)})`;
  return fault(`${what}. Try a model that is better at calling tools`, '');
}
