import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { Agent, Provider } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { isProgram } from '../sandbox/host-paths';
import type { Sandboxes } from '../sandbox/sandbox';
import { commandOf } from './acp-launch';
import { commandMounts } from './command-mounts';
import { borrowLogin } from './login';
import { profiles } from './profiles/profiles';

const scriptName = /\.([cm]?[jt]s|py|rb|pl|php|sh|bash|jar)$/;

/** Refuses, for free, an agent that could not even start. */
export async function preflightAgent(
  agent: Agent,
  provider: Provider | null,
  { sandboxes, ownerHome }: { sandboxes: Sandboxes; ownerHome: string },
): Promise<void> {
  // The `model` adapter starts no program, and speaks every API.
  const problem =
    agent.adapter === 'model'
      ? fileProblem(agent)
      : (apiProblem(agent, provider) ??
        (await programProblem(agent, sandboxes)) ??
        fileProblem(agent));
  if (problem) throw new CountersignError('refused', `The agent "${agent.name}" ${problem}`);
  borrowLogin(agent, ownerHome);
}

function apiProblem({ profile }: Agent, provider: Provider | null): string | null {
  if (!profile || !provider || profiles[profile].apis.includes(provider.api)) return null;
  const able = Object.entries(profiles).filter(([, { apis }]) => apis.includes(provider.api));
  return (
    `has the profile ${profile}, which cannot speak the ${provider.api} API of the provider ` +
    `"${provider.name}". Give it a provider with \`api: ${profiles[profile].apis.join(' or ')}\`, ` +
    `or one of these profiles: ${able.map(([name]) => name).join(', ')}.`
  );
}

async function programProblem(agent: Agent, sandboxes: Sandboxes): Promise<string | null> {
  const command = commandOf(agent);
  const [program = ''] = command;
  // Such a path is one in the checkout, which does not exist yet.
  if (program.includes('/') && !isAbsolute(program)) return null;
  if (agent.sandbox === 'none' && isAbsolute(program) && isProgram(program)) return null;
  if (await sandboxes.findProgram(program, [...agent.mounts, ...commandMounts(command)]))
    return null;

  if (!isAbsolute(program)) {
    const install =
      agent.profile && !agent.command
        ? `Install it with \`npm install -g ${profiles[agent.profile].npmPackage}\``
        : 'Install it';
    return (
      `needs the program ${program}, which is not installed on the service's PATH. ${install}, ` +
      "or give its path in the agent's `command`."
    );
  }
  if (!existsSync(program)) return missing(program);
  if (!isProgram(program)) {
    return `runs ${program}, which is not executable. Run \`chmod +x\` on it, or name its interpreter first.`;
  }
  return `runs ${program}, which lies in the data folder, where no sandbox may look. Move it out.`;
}

/** Any other absolute argument may be text, or a file that the agent is to make. */
function fileProblem({ command = [], mounts }: Agent): string | null {
  const script = command.slice(1).find((word) => !word.startsWith('-')) ?? '';
  const isScript = isAbsolute(script) && !script.startsWith('/sandbox/') && scriptName.test(script);
  if (isScript && !existsSync(script)) return missing(script);
  const mount = mounts.find((path) => !existsSync(path));
  if (mount === undefined) return null;
  return `mounts ${mount}, which does not exist. Mend its \`mounts\`, and apply it again.`;
}

function missing(path: string): string {
  return `runs ${path}, which does not exist. Put it back, or mend the \`command\` and apply it again.`;
}
