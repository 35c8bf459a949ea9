import type { AgentRequest, AgentResult } from '../adapter';
import { startOf } from '../excerpt';
import { fault } from '../faults';
import { createSecondChance } from '../prompts/ask-again';
import { partOf } from '../prompts/part';
import { askModel, type ModelReply } from './ask-model';
import type { ConnectedModel } from './connect-model';
import { createHistory } from './history';
import { instructionsFor, renderLeanTask } from './lean-prompt';
import { providerFault } from './provider-fault';
import { takeReply } from './take-reply';

type End = AgentResult['end'];

const mostRepeats = 3;
const planTools = ['propose', 'preview', 'validate', 'commit', 'revert'];

/** Asks the model and hands its calls to the kernel, until it answers or is stopped. */
export async function runModelLoop(
  request: AgentRequest,
  model: ConnectedModel,
  { mostSteps, onSaid }: { mostSteps: number; onSaid(text: string): void },
): Promise<End> {
  const { agent, capsule, kernel, signal } = request;
  const history = createHistory(renderLeanTask(request));
  const loop = { request, history, chance: createSecondChance(capsule) };
  const instructions = instructionsFor(request);
  // A tool that can only be refused would cost tokens in every call.
  const { writes } = partOf(request);
  const tools = kernel.tools.filter(({ name }) => writes || !planTools.includes(name));
  const repeats = new Map<string, number>();
  for (let count = 0; count < mostSteps; count++) {
    if (signal.aborted) return { kind: 'aborted' };
    let reply: ModelReply;
    try {
      reply = await askModel({ model, instructions, tools, messages: history.messages(), signal });
    } catch (error) {
      return signal.aborted ? { kind: 'aborted' } : providerFault(agent, error);
    }
    if (reply.text) onSaid(reply.text);

    const step = await takeReply(reply, loop);
    if ('end' in step) return loop.chance.settle(step.end);
    if (step.wrote) repeats.clear();
    for (const failure of new Set(step.failures)) {
      const times = (repeats.get(failure) ?? 0) + 1;
      if (times === mostRepeats && !signal.aborted) return stuck(failure);
      repeats.set(failure, times);
    }
  }
  if (request.phase !== 'execute')
    return fault(`made ${mostSteps} model calls, and gave no answer`, '');
  // Its work may be sound, and the checks will say.
  const summary = `The agent was stopped after ${mostSteps} model calls, before it answered.`;
  return { kind: 'answered', answer: { kind: 'done', summary, citations: [] } };
}

function stuck(failure: string): End {
  const what = `failed in the same way ${mostRepeats} times, and was ended (${startOf(failure, 600)})`;
  return fault(`${what}. Try a model that is better at calling tools`, '');
}
