import { hasOwnLogin, profiles } from '@countersign/activities/agents/profiles/profiles';
import { type ModelApi, Profile } from '@countersign/workflows/protocol/definitions';
import { plainUrl } from './hosts';
import { isOnPath } from './probe';

// As they are written to the file: only what differs from the defaults.
export interface FoundProvider {
  kind: 'provider';
  name: string;
  api: ModelApi;
  url?: string;
  key?: { env: string };
}

export interface FoundAgent {
  kind: 'agent';
  name: string;
  adapter: 'acp' | 'model';
  profile?: Profile;
  provider?: string;
  model?: string;
  login?: 'own';
  env?: Record<string, { env: string }>;
}

export interface FoundAgents {
  providers: FoundProvider[];
  agents: FoundAgent[];
  /** What keeps a program that is installed from being used. */
  advice: string[];
}

const variables: Record<ModelApi, { keys: string[]; urls: string[]; model: string }> = {
  openai: {
    keys: ['OPENAI_API_KEY'],
    urls: ['OPENAI_BASE_URL', 'OPENAI_API_BASE'],
    model: 'OPENAI_MODEL',
  },
  anthropic: {
    keys: ['ANTHROPIC_API_KEY'],
    urls: ['ANTHROPIC_BASE_URL'],
    model: 'ANTHROPIC_MODEL',
  },
  gemini: {
    keys: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    urls: ['GOOGLE_GEMINI_BASE_URL', 'GEMINI_BASE_URL'],
    model: 'GEMINI_MODEL',
  },
};

/**
 * The agent programs on the PATH that have a key or a login or, with none, each model that has a
 * key. No key's value is kept or shown.
 */
export function detectAgents(env: NodeJS.ProcessEnv, homeDir: string): FoundAgents {
  const providers = new Map<string, FoundProvider>();
  const agents: FoundAgent[] = [];
  const advice = unusableUrls(env);
  for (const profile of Profile.options) {
    if (!isOnPath(profiles[profile].program, env)) continue;
    const agent: FoundAgent = { kind: 'agent', name: profile, adapter: 'acp', profile };
    const metered = findProvider(profile, env);
    const own = metered ? null : findLogin(profile, env, homeDir);
    if (metered) {
      providers.set(metered.provider.name, metered.provider);
      agents.push({ ...agent, provider: metered.provider.name, model: metered.model });
    } else if (own) {
      agents.push({ ...agent, ...own });
    } else {
      advice.push(howToEnable(profile));
    }
  }
  if (agents.length > 0) return { providers: [...providers.values()], agents, advice };
  return { ...bareModels(env), advice: [...advice, ...missingBridges(env)] };
}

/** The `model` adapter can use whatever provider any of the programs could. */
function bareModels(env: NodeJS.ProcessEnv): Omit<FoundAgents, 'advice'> {
  const found = Profile.options
    .flatMap((profile) => findProvider(profile, env) ?? [])
    .filter(
      (it, index, all) =>
        all.findIndex((other) => other.provider.name === it.provider.name) === index,
    );
  return {
    providers: found.map(({ provider }) => provider),
    agents: found.map(({ provider: { name }, model }) => ({
      kind: 'agent',
      name,
      adapter: 'model',
      provider: name,
      model,
    })),
  };
}

function findProvider(
  profile: Profile,
  env: NodeJS.ProcessEnv,
): { provider: FoundProvider; model: string } | null {
  const { usual, apis } = profiles[profile];
  if (usual.url && env[usual.keyVariable]) {
    const name = usual.keyVariable.replace(/_API_KEY$/, '').toLowerCase();
    const key = { env: usual.keyVariable };
    return {
      provider: { kind: 'provider', name, api: usual.api, url: usual.url, key },
      model: usual.model,
    };
  }
  for (const api of new Set([usual.api, ...apis])) {
    const key = variables[api].keys.find((name) => env[name]);
    const given = variables[api].urls.map((name) => env[name]).find(Boolean);
    // A key that is meant for another address must not go to the maker's. A local server may need none.
    if (given ? !isUsable(given) : !key) continue;
    const model = env[variables[api].model] || usualModel(profile, api);
    if (!model) continue;
    const provider: FoundProvider = { kind: 'provider', name: api, api };
    if (given) provider.url = plainUrl(given)?.replace(/\/$/, '');
    if (key) provider.key = { env: key };
    return { provider, model };
  }
  return null;
}

function usualModel(profile: Profile, api: ModelApi): string | undefined {
  const candidates = [profiles[profile], ...Object.values(profiles)];
  return candidates.find(({ usual }) => usual.api === api && !usual.url)?.usual.model;
}

function findLogin(
  profile: Profile,
  env: NodeJS.ProcessEnv,
  homeDir: string,
): Pick<FoundAgent, 'login' | 'env'> | null {
  const token = profiles[profile].login?.tokenVariable;
  if (token && env[token]) return { login: 'own', env: { [token]: { env: token } } };
  return hasOwnLogin(profile, homeDir) ? { login: 'own' } : null;
}

function isUsable(url: string): boolean {
  return plainUrl(url) !== undefined && !/[@?]/.test(url);
}

function unusableUrls(env: NodeJS.ProcessEnv): string[] {
  return Object.values(variables)
    .flatMap(({ urls }) => urls)
    .filter((name) => env[name] && !isUsable(env[name]))
    .map(
      (name) => `${name} was not used: it must be an http or https address with no login or query.`,
    );
}

function howToEnable(profile: Profile): string {
  const { program, usual, login } = profiles[profile];
  const signIn = login ? `, or sign in by running ${login.signIn}` : '';
  return `${program} is installed, but has no key or login. Set ${usual.keyVariable}${signIn}.`;
}

/** People have `claude` or `codex`, and do not know that a bridge speaks for it. */
function missingBridges(env: NodeJS.ProcessEnv): string[] {
  return Profile.options
    .filter((name) => isOnPath(name, env) && !isOnPath(profiles[name].program, env))
    .map(
      (name) =>
        `You have ${name}, which needs its bridge: npm install -g ${profiles[name].npmPackage}`,
    );
}
