import { z } from 'zod';
import { Channel, Connection } from './channel';
import { documentHeader, Host, SecretReference, VariableName, Word } from './document';
import { Duration } from './duration';
import { Pack } from './pack';
import { Playbook } from './playbook';
import { Policy } from './policy';
import { Name, Text } from './primitives';
import { Settings } from './settings';
import { Watch } from './watch';
import { WiderBudget } from './wider-budget';

const UsdPerMillionTokens = z.number().nonnegative().max(1_000_000);

export const ModelPrice = z.strictObject({
  input: UsdPerMillionTokens,
  output: UsdPerMillionTokens,
  cacheRead: UsdPerMillionTokens.optional(),
  cacheWrite: UsdPerMillionTokens.optional(),
  maxOutputTokens: z.int().positive().optional(),
});
export type ModelPrice = z.infer<typeof ModelPrice>;

export const ModelApi = z.enum(['openai', 'anthropic', 'gemini']);
export type ModelApi = z.infer<typeof ModelApi>;

export const Provider = z.strictObject({
  kind: z.literal('provider'),
  ...documentHeader,
  name: Name,
  api: ModelApi,
  url: z
    .url({ protocol: /^https?$/, error: 'Give an http or https address' })
    .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), 'Put the secret in `key`, not in the address')
    .optional()
    .describe("Left out: the API maker's own address"),
  key: SecretReference.optional(),
  models: z
    .record(Text.min(1), ModelPrice)
    .default({})
    .describe('Dollars a million tokens. Well-known models need no entry'),
  embeddings: Text.min(1).optional().describe('An embedding model, with which search also ranks'),
});
export type Provider = z.infer<typeof Provider>;

export const Profile = z.enum(['claude', 'codex', 'gemini', 'opencode', 'qwen', 'copilot']);
export type Profile = z.infer<typeof Profile>;

export const Phase = z.enum(['propose', 'challenge', 'bid', 'execute', 'review']);
export type Phase = z.infer<typeof Phase>;

const remoteFields = ['url', 'token', 'headers', 'hosts'] as const;
const localFields = ['provider', 'model', 'command', 'profile', 'login', 'sandbox'] as const;

export const Agent = z
  .strictObject({
    kind: z.literal('agent'),
    ...documentHeader,
    name: Name,
    description: Text.max(500).optional(),
    adapter: z.enum(['acp', 'command', 'model', 'a2a']),
    url: z
      .url({ protocol: /^https?$/, error: 'Give an http or https address' })
      .refine((url) => !/^[^/]*\/\/[^/]*@|[?#]/.test(url), {
        error: 'Give the address with no password or query. A secret goes in `token` or `headers`',
      })
      .optional()
      .describe("A remote agent's address, or that of its card"),
    token: SecretReference.optional().describe('Sent to a remote agent as a bearer token'),
    headers: z
      .record(z.string().regex(/^[A-Za-z][\w-]*$/, 'Give the name of a header'), SecretReference)
      .optional(),
    hosts: z
      .array(Host)
      .optional()
      .describe("Other hosts at which a remote agent's card or files may point"),
    profile: Profile.optional(),
    command: z
      .array(Word, { error: 'Give the program and its arguments as a list: [node, ./agent.js]' })
      .min(1)
      .optional(),
    provider: Name.optional(),
    login: z.literal('own').optional(),
    model: Text.min(1).optional(),
    env: z.record(VariableName, z.union([Word, SecretReference])).default({}),
    mounts: z
      .array(Text.min(1))
      .default([])
      .describe('More files and folders that the agent, its setup and its checks may read'),
    phases: z.array(Phase).min(1).optional(),
    timeout: Duration.optional().describe('One turn may take this long, and then fails'),
    sandbox: z.literal('none').optional(),
    example: z.boolean().optional().describe('An example agent works only on Goals that name it'),
  })
  .superRefine((agent, context) => {
    const complain = (field: string, message: string): void =>
      context.addIssue({ code: 'custom', path: [field], message });
    if (agent.adapter === 'a2a') {
      if (!agent.url) complain('url', "Add the remote agent's address: url: https://HOST");
      const given = [
        ...localFields.filter((field) => agent[field]),
        ...(['env', 'mounts'] as const).filter((field) => Object.keys(agent[field]).length > 0),
      ];
      for (const field of given) {
        complain(field, `\`adapter: a2a\` runs elsewhere, and takes no \`${field}\`. Remove it`);
      }
      if (
        agent.token &&
        Object.keys(agent.headers ?? {}).some((name) => /^authorization$/i.test(name))
      ) {
        complain('token', 'Keep either `token` or an Authorization header');
      }
      return;
    }
    for (const field of remoteFields) {
      if (agent[field]) complain(field, `Only \`adapter: a2a\` takes \`${field}\`. Remove it`);
    }
    if (agent.adapter === 'model') {
      if (!agent.provider) complain('provider', 'Add the `provider` that serves the model');
      if (!agent.model) complain('model', "Add the provider's model that this agent uses");
      for (const field of ['command', 'profile', 'login'] as const) {
        if (agent[field]) complain(field, `\`adapter: model\` takes no \`${field}\`. Remove it`);
      }
      return;
    }
    if (agent.adapter === 'command') {
      if (!agent.command)
        complain('command', 'Add the program to run: command: [node, ./agent.js]');
      if (agent.profile) complain('profile', 'A profile needs `adapter: acp`');
    } else if (!agent.profile && !agent.command) {
      complain('profile', `Add a profile (${Profile.options.join(', ')}) or a command`);
    }
    if (agent.provider && agent.login) complain('login', 'Keep either `provider` or `login: own`');
    if (agent.login && !agent.profile) complain('login', '`login: own` needs a `profile`');
    if (agent.profile && !agent.provider && !agent.login) {
      complain('provider', 'Add a `provider`, or `login: own` to use your subscription');
    }
    if (agent.profile && agent.provider && !agent.model) {
      complain('model', "Add the provider's model that this agent uses");
    }
  });
export type Agent = z.infer<typeof Agent>;

/** Whether its model calls pass through the gateway, so that their cost is known. */
export function isMetered({ adapter, login }: Pick<Agent, 'adapter' | 'login'>): boolean {
  return adapter !== 'a2a' && login !== 'own';
}

/** What `apply` takes. */
export const Definition = z.discriminatedUnion('kind', [
  Provider,
  Agent,
  Policy,
  Settings,
  WiderBudget,
  Connection,
  Channel,
  Pack,
  Playbook,
  Watch,
]);
export type Definition = z.infer<typeof Definition>;

export const DefinitionKind = z.enum([
  'provider',
  'agent',
  'policy',
  'settings',
  'budget',
  'connection',
  'channel',
  'pack',
  'playbook',
  'watch',
]);
export type DefinitionKind = z.infer<typeof DefinitionKind>;
