import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Agent } from '@countersign/workflows/protocol/definitions';
import { isWithin, trace } from '../sandbox/host-paths';
import type { Launch } from '../sandbox/sandbox';
import type { AgentRequest } from './adapter';
import { commandMounts } from './command-mounts';
import type { Loan } from './login';
import { profiles } from './profiles/profiles';
import { turnEnv } from './turn-env';

/** With both a profile and a `command`, the command says where the profile's program is. */
export function commandOf(agent: Agent): string[] {
  return agent.command ?? (agent.profile ? [profiles[agent.profile].program] : []);
}

/** Writes the program's settings into the scratch home, and says how to start it. */
export async function prepareLaunch(
  request: AgentRequest,
  loan: Loan,
): Promise<Omit<Launch, 'signal'>> {
  const { agent, sandbox, models } = request;
  const command = commandOf(agent);
  const mounts = commandMounts(command);
  if (!agent.profile) return { command, mounts, env: turnEnv(request) };

  const settings = profiles[agent.profile].settings({
    model: agent.model ?? null,
    gateway: models && { ...models, key: request.token },
    home: sandbox.paths.home,
    sparePort: sandbox.sparePort,
  });
  for (const [name, text] of Object.entries({ ...settings.files, ...loan.files })) {
    await writeInto(request.home, name, text);
  }
  // The first argument turns ACP on, and a `command` may have it already.
  const more = settings.arguments.filter((word, index) => index > 0 || !command.includes(word));
  const env = sparingPort({ ...settings.env, ...request.env }, sandbox.sparePort);
  return { command: [...command, ...more], mounts, env };
}

/** A program that talks to itself there, as opencode does, must not ask the door for the way. */
function sparingPort(env: Record<string, string>, port: number): Record<string, string> {
  const lists = ['NO_PROXY', 'no_proxy'].filter((name) => env[name]);
  const longer = lists.map((name) => [name, `${env[name]},127.0.0.1:${port}`]);
  return { ...env, ...Object.fromEntries(longer) };
}

/** Setup may have run with this home, and left links in it. */
async function writeInto(home: string, name: string, text: string): Promise<void> {
  const path = join(home, name);
  if (!isWithin(trace(dirname(path)).real, trace(home).real)) {
    throw new Error(`${dirname(name)} in its scratch home is a link that leads outside`);
  }
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await rm(path, { force: true });
  await writeFile(path, text, { flag: 'wx', mode: 0o600 });
}
