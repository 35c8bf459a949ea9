import type { LanguageModel } from 'ai';
import type { AgentRequest } from '../adapter';

export type ConnectedModel = Extract<LanguageModel, { specificationVersion: 'v3' }>;

/** The model as the turn's proxy serves it. `apiKey` is the turn's token, never the provider's key. */
export async function connectModel(
  { api, url, fetch }: NonNullable<AgentRequest['models']>,
  model: string,
  apiKey: string,
): Promise<ConnectedModel> {
  switch (api) {
    case 'openai': {
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
      return createOpenAICompatible({ name: 'countersign', baseURL: url, apiKey, fetch })(model);
    }
    case 'anthropic': {
      const { createAnthropic } = await import('@ai-sdk/anthropic');
      return createAnthropic({ baseURL: `${url}/v1`, apiKey, fetch })(model);
    }
    case 'gemini': {
      const { createGoogleGenerativeAI } = await import('@ai-sdk/google');
      return createGoogleGenerativeAI({ baseURL: `${url}/v1beta`, apiKey, fetch })(model);
    }
  }
}
