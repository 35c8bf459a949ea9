import { createKeptOutput } from '../../sandbox/kept-output';
import { paceActivity } from '../activity-lines';
import type { AgentRequest, AgentResult } from '../adapter';
import { connectModel } from './connect-model';

const mostSteps = 200;

/** A bare model as an agent. It runs in the worker, and acts only through the kernel. */
export async function runModelAgent(request: AgentRequest): Promise<AgentResult> {
  const { agent, models, token } = request;
  if (!models || !agent.model) throw new Error('It needs a `provider` and a `model`.');
  // Only a worker that has such an agent pays for loading the SDK.
  const { runModelLoop } = await import('./model-loop');
  const model = await connectModel(models, agent.model, token);

  const output = createKeptOutput();
  const onLine = paceActivity(request.onActivity);
  const onSaid = (text: string): void => {
    output.add(`${text}\n`);
    onLine(text);
  };
  const end = await runModelLoop(request, model, { mostSteps, onSaid });
  return { end, output: output.text(), program: null };
}
