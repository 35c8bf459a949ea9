import { join } from 'node:path';
import type { Agent } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { isWithin, trace } from '../sandbox/host-paths';
import { lendableLogin, readLoginFile, secretsIn } from './login-file';
import { profiles } from './profiles/profiles';

/** A copy of the owner's login, for one turn. Nothing is ever written back to the owner's home. */
export interface Loan {
  /** By their paths in the scratch home. */
  files: Record<string, string>;
  secrets: string[];
}

const tokenShape = /^[\w./+=~-]{32,8192}$/;
const mostRefreshedTokens = 8;

/** The vendor's hosts, which an agent with `login: own` reaches through the door. */
export function loginHosts(agent: Agent): string[] {
  if (agent.login !== 'own' || !agent.profile) return [];
  return [...new Set(profiles[agent.profile].login?.hosts(agent.model ?? null))];
}

/** Throws, with the mend, if the agent needs a login and there is none that works. */
export function borrowLogin(agent: Agent, ownerHome: string): Loan {
  const nothing = { files: {}, secrets: [] };
  if (agent.login !== 'own' || !agent.profile) return nothing;
  const { login } = profiles[agent.profile];
  const refusal = (why: string): CountersignError =>
    new CountersignError('refused', `The agent "${agent.name}" has \`login: own\`, but ${why}.`);
  if (!login) throw refusal(`${agent.profile} has no sign-in. Give it a \`provider\` instead`);
  if (login.tokenVariable && login.tokenVariable in agent.env) return nothing;

  const lent = lendableLogin(login, ownerHome, agent.model ?? null);
  if (lent && (lent.expiresAtMs ?? Infinity) > Date.now()) {
    return { files: { [login.file]: JSON.stringify(lent.file) }, secrets: secretsIn(lent.file) };
  }
  const path = join(ownerHome, login.file);
  const byToken = login.tokenVariable
    ? `, hand it a token with env: { ${login.tokenVariable}: { env: NAME } }`
    : '';
  throw refusal(
    `${lent ? `the login in ${path} has expired` : `no login was found in ${path}`}. As the user ` +
      `that the service runs as, sign in by running ${login.signIn}${byToken}, or give the agent ` +
      'a `provider` instead',
  );
}

/** Tokens that the program got during its turn. The file is the agent's now, so little is believed. */
export function refreshedSecrets(loan: Loan, scratchHome: string): string[] {
  return Object.keys(loan.files)
    .map((name) => trace(join(scratchHome, name)).real)
    .filter((path) => isWithin(path, trace(scratchHome).real))
    .flatMap((path) => secretsIn(readLoginFile(path)))
    .filter((value) => tokenShape.test(value) && !loan.secrets.includes(value))
    .slice(0, mostRefreshedTokens);
}
