import type { Agent } from '@countersign/workflows/protocol/definitions';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { APICallError } from 'ai';
import { z } from 'zod';
import type { AgentResult } from '../adapter';
import { startOf } from '../excerpt';

const reasonCharacters = 600;
const StreamedError = z.object({ message: z.string() });

const mends: [RegExp, string][] = [
  [
    /context (length|window|size)|prompt is too long|too many tokens/i,
    'Give the model a context of at least 32,000 tokens.',
  ],
  [
    /support tools|tool.choice|tool.call.parser/i,
    'It needs a model that can call tools, on a server with tool calls turned on.',
  ],
  [/model.*(not found|does not exist)/i, "Check the agent's `model` against the provider's names."],
];

export function providerFault({ model, provider }: Agent, error: unknown): AgentResult['end'] {
  const status = APICallError.isInstance(error) ? (error.statusCode ?? 0) : 0;
  const reason = reasonOf(error);
  const mend = mends.find(([sign]) => sign.test(reason))?.[1] ?? '';
  const how = status >= 400 ? `failed with status ${status}` : 'gave no usable reply';
  const message = `The call to the model "${model}" of the provider "${provider}" ${how}: ${reason} ${mend}`;
  return { kind: 'fault', message: message.trim() };
}

/** The SDK quotes a reply that it cannot read, and that may hold reasoning. */
function reasonOf(error: unknown): string {
  if (
    error instanceof Error &&
    /^AI_(JSONParse|TypeValidation|InvalidResponseData)/.test(error.name)
  ) {
    return "It is not in the form of the provider's `api`. Check that and its `url`.";
  }
  const said = StreamedError.safeParse(error).data?.message ?? messageOf(error);
  return startOf(said, reasonCharacters).replace(/(?<=[\w"'])$/, '.');
}
