import { wordsOf } from '@countersign/activities/sources/shell-words';
import {
  Agent,
  type ModelApi,
  type Profile,
  Provider,
} from '@countersign/workflows/protocol/definitions';
import type { z } from 'zod';

/** What the page needs of an agent program's profile. */
export interface KnownProgram {
  profile: Profile;
  npmPackage: string;
  apis: ModelApi[];
  usual: { api: ModelApi; keyVariable: string; model: string; url?: string };
  hasLogin: boolean;
}

/** Values of `provider` that are no provider's name. */
export const NEW_PROVIDER = '+new';
export const OWN_LOGIN = '+login';

export interface Answers {
  way: 'program' | 'model' | 'command';
  name: string;
  profile: string;
  provider: string;
  model: string;
  command: string;
  mounts: string;
  // Of a new provider.
  api: string;
  url: string;
  key: string;
  input: string;
  output: string;
}

export type Faults = Partial<Record<keyof Answers, string>>;

export type Drafted = { agent: Agent; provider: Provider | null } | { faults: Faults };

/** A plain command is split into words, so that the sandbox can mount its script. */
function commandOf(text: string): string[] {
  const unquoted = text.replace(/(?<=^|\s)(?:"[^"$`\\]*"|'[^']*')(?=\s|$)/g, '');
  return /^\w+=|[|;&<>()$`*\\"']/.test(unquoted) ? ['sh', '-c', text] : wordsOf(text);
}

/** Whatever is typed here is stored, so anything that could be the key itself is turned away. */
function keyFault(key: string): string | undefined {
  if (key === '' || key.startsWith('/') || /^[A-Z_][A-Z0-9_]{0,63}$/.test(key)) return undefined;
  return 'Do not paste the key itself. Give the name of its variable in capitals, such as OPENAI_API_KEY, or the whole path of a file that holds it.';
}

function faultsOf(answers: Answers): Faults {
  const { way, provider, command, mounts, model, key, input, output } = answers;
  if (way === 'command') {
    const isRelative = wordsOf(command).some((word) => word.startsWith('~'));
    const paths = mounts.split('\n').filter((path) => path.trim() !== '');
    return {
      ...(command === '' && { command: 'Give the program to run, with its arguments.' }),
      ...(isRelative && {
        command: 'Write the whole path in place of ~. The agent has a home of its own.',
      }),
      ...(paths.some((path) => !path.trim().startsWith('/')) && {
        mounts: 'Give whole paths, starting with /.',
      }),
    };
  }
  const faults: Faults = {};
  if (model === '' && provider !== OWN_LOGIN) faults.model = 'Name the model that it is to use.';
  if (provider !== NEW_PROVIDER) return faults;
  if (keyFault(key)) faults.key = keyFault(key);
  for (const field of input || output ? (['input', 'output'] as const) : []) {
    if (!/^\d*\.?\d+$/.test(answers[field])) faults[field] = 'Give a number, or 0 if it is free.';
  }
  return faults;
}

function providerOf({ name, api, url, key, model, input, output }: Answers): object {
  return {
    kind: 'provider',
    name,
    api,
    url: url || undefined,
    key: key === '' ? undefined : key.startsWith('/') ? { file: key } : { env: key },
    models: input ? { [model]: { input: Number(input), output: Number(output) } } : {},
  };
}

function agentOf({ way, name, profile, provider, model, command, mounts }: Answers): object {
  if (way === 'command') {
    const paths = mounts.split('\n').flatMap((path) => path.trim() || []);
    return { name, adapter: 'command', command: commandOf(command), mounts: paths };
  }
  const means =
    provider === OWN_LOGIN
      ? { login: 'own' }
      : { provider: provider === NEW_PROVIDER ? name : provider };
  const program = way === 'program' ? { adapter: 'acp', profile } : { adapter: 'model' };
  return { name, ...program, ...means, model: model || undefined };
}

function placed(error: z.ZodError | undefined, answers: Answers): Faults {
  const isAsked = (field: unknown): field is keyof Answers =>
    typeof field === 'string' && field in answers;
  const faults: Faults = {};
  for (const { path, message } of error?.issues ?? []) {
    // A provider's name is at fault only where it is the agent's own.
    const field = path.filter((step) => step !== 'provider').findLast(isAsked) ?? 'name';
    faults[field] ??= message;
  }
  return faults;
}

/** The definitions that the answers amount to. A new provider is named after its agent. */
export function draftAgent(typed: Answers, project: string): Drafted {
  const trimmed = Object.fromEntries(
    Object.entries(typed).map(([field, text]) => [field, text.trim()]),
  );
  const answers = { ...typed, ...trimmed };
  const agent = Agent.safeParse({ kind: 'agent', project, ...agentOf(answers) });
  const hasProvider = answers.way !== 'command' && answers.provider === NEW_PROVIDER;
  const provider = hasProvider ? Provider.safeParse({ project, ...providerOf(answers) }) : null;
  const faults = {
    ...placed(provider?.error, answers),
    ...placed(agent.error, answers),
    ...faultsOf(answers),
  };
  if (!agent.data || Object.keys(faults).length > 0) return { faults };
  return { agent: agent.data, provider: provider?.data ?? null };
}
