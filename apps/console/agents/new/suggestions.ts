import type { ModelApi, Profile, Provider } from '@countersign/workflows/protocol/definitions';
import { type Answers, type KnownProgram, NEW_PROVIDER } from './answers';

export const programLabels: Record<Profile, string> = {
  claude: 'Claude Code',
  codex: 'Codex',
  gemini: 'Gemini CLI',
  opencode: 'opencode',
  qwen: 'Qwen Code',
  copilot: 'GitHub Copilot CLI',
};

export const apiLabels: Record<ModelApi, string> = {
  anthropic: 'Anthropic',
  openai: 'OpenAI, or compatible',
  gemini: 'Gemini',
};

export interface Setting {
  programs: KnownProgram[];
  providers: Provider[];
  /** The names of the project's agents and providers. */
  taken: string[];
}

/** `null` for an agent that runs no known program. */
export function programOf(
  { way, profile }: Pick<Answers, 'way' | 'profile'>,
  { programs }: Setting,
): KnownProgram | null {
  return (way === 'program' && programs.find((each) => each.profile === profile)) || null;
}

export function providersFor(program: KnownProgram | null, { providers }: Setting): Provider[] {
  return providers.filter(({ api }) => !program || program.apis.includes(api));
}

function freeName(wanted: string, taken: string[]): string {
  const names = [wanted, ...taken.map((_, index) => `${wanted}-${index + 2}`)];
  return names.find((name) => !taken.includes(name)) ?? wanted;
}

/** What was typed, with the usual answer wherever nothing was. Each follows from those before it. */
export function withSuggestions(typed: Partial<Answers>, setting: Setting): Answers {
  const { way = 'program', profile = 'claude' } = typed;
  const program = programOf({ way, profile }, setting);
  const able = providersFor(program, setting);
  const provider = typed.provider ?? able[0]?.name ?? NEW_PROVIDER;
  const chosen = able.find(({ name }) => name === provider);
  const api = chosen?.api ?? typed.api ?? program?.usual.api ?? 'anthropic';
  const usual = [program ?? [], setting.programs.filter((each) => !each.usual.url)]
    .flat()
    .find((each) => each.usual.api === api)?.usual;
  const url = typed.url ?? usual?.url ?? '';
  return {
    name: freeName(
      way === 'program' ? profile : `my-${way === 'model' ? 'model' : 'agent'}`,
      setting.taken,
    ),
    model: Object.keys(chosen?.models ?? {})[0] ?? usual?.model ?? '',
    // The maker's key must not go to another address unless someone says so.
    key: url === (usual?.url ?? '') ? (usual?.keyVariable ?? '') : '',
    ...{ command: '', mounts: '', input: '', output: '' },
    ...typed,
    ...{ way, profile, provider, api, url },
  };
}
