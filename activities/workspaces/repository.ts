import { realpath, stat } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { type GitLogin, loginVariables } from '../connections/git-login';
import { complaintOf, type Git, type GitResult, isolatedGit, usersGit } from './git';
import { together } from './together';

/** The user's repository, at a path or a URL. */
export interface Repository {
  address: string;
  /** Its folder, if it is on this machine. */
  path: string | null;
  /** For `fetch`, `push` and `ls-remote`. Only a URL gets the user's configuration. */
  transport: Git;
  /** The options that start the far side of a fetch, and of a push. */
  fetchOptions: string[];
  pushOptions: string[];
  /** The connection whose login git sends there. */
  connection?: string;
}

const listTimeoutMs = 60_000;
const url = /^(?:https?|ssh|git):\/\/[^\s\-/][^\s]*$/;
const sshShorthand = /^(?:\w[\w.-]*@)?\w[\w.-]*:(?![-:]|\/\/)[^\s]+$/;

// Git clears `-c` settings before it starts the far side of a local transfer.
const farSide = 'git -c "safe.directory=*" -c core.fsmonitor=false';
const receiveSettings = '-c receive.denyCurrentBranch=refuse -c receive.autogc=false';

export function repositoryAt(
  address: string,
  env: NodeJS.ProcessEnv,
  login: GitLogin | null = null,
): Repository {
  const path = address.startsWith('file:///') ? fileURLToPath(address) : address;
  if (isAbsolute(path)) {
    return {
      address,
      path,
      transport: isolatedGit(env),
      // On one disk, looking for deltas costs more time than it saves.
      fetchOptions: [`--upload-pack=${farSide} -c pack.window=0 upload-pack`],
      pushOptions: [`--receive-pack=${farSide} ${receiveSettings} receive-pack`],
    };
  }
  if (url.test(address) || sshShorthand.test(address)) {
    const transport = usersGit({
      GIT_HTTP_LOW_SPEED_LIMIT: '1',
      GIT_HTTP_LOW_SPEED_TIME: '120',
      ...env,
      ...(login && loginVariables(address, login, env)),
    });
    const connection = login?.connection;
    return { address, path: null, transport, fetchOptions: [], pushOptions: [], connection };
  }
  throw new CountersignError(
    'invalid',
    `${JSON.stringify(address)} is not a repository's address. ` +
      'Give an absolute path, an https, ssh or git URL, or USER@HOST:PATH.',
  );
}

/** Checks that `path` is the top of a repository, and answers git bound to it. */
export async function enterRepository(
  git: Git,
  path: string,
): Promise<{ git: Git; hasWorkingTree: boolean }> {
  if (!(await stat(path).catch(() => null))?.isDirectory()) {
    throw new CountersignError(
      'refused',
      `The repository ${path} does not exist, or is not a folder that Countersign can read. ` +
        'Correct workspace.git, or give a URL if the service runs on another machine.',
    );
  }
  const inside = git.in(path);
  const found = await inside.attempt(['rev-parse', '--is-inside-work-tree', '--show-cdup']);
  if (!found.ok) {
    throw new CountersignError(
      'refused',
      found.stderr.includes('not a git repository')
        ? `${path} is not a git repository. Run git init there and commit its files, or name another folder.`
        : `git cannot read ${path}: ${complaintOf(found)}. Mend that and try again.`,
    );
  }
  const [isInside, wayUp] = found.stdout.toString().split('\n');
  const hasWorkingTree = isInside === 'true';
  if (hasWorkingTree && wayUp === '') return { git: inside, hasWorkingTree };
  const top = await inside.text([
    'rev-parse',
    hasWorkingTree ? '--show-toplevel' : '--absolute-git-dir',
  ]);
  if ((await realpath(top)) !== (await realpath(path))) {
    throw new CountersignError(
      'refused',
      `${path} is a folder inside the repository ${top}. ` +
        `Set workspace.git to ${top}, and keep the agent to that folder with workspace.write.`,
    );
  }
  return { git: inside, hasWorkingTree };
}

/** The commit that `name` stands for, or `null`. */
export async function findCommit(git: Git, name: string): Promise<string | null> {
  const args = ['rev-parse', '--quiet', '--verify', '--end-of-options', `${name}^{commit}`];
  const result = await git.attempt(args);
  const id = result.stdout.toString().trim();
  return result.ok && /^[0-9a-f]+$/.test(id) ? id : null;
}

/** Ids by full ref name, as the repository has them now. */
export async function listRefs(
  repository: Repository,
  patterns: string[],
): Promise<Map<string, string>> {
  return refsIn(await listRemote(repository, [], patterns));
}

/** The same for that branch, or for all. It may hold others too. */
export async function listBranches(
  repository: Repository,
  name?: string,
): Promise<Map<string, string>> {
  const { transport, path } = repository;
  if (!path) return listRefs(repository, [`refs/heads/${name ?? '*'}`]);
  const args = ['for-each-ref', '--format=%(objectname)\t%(refname)', `refs/heads/${name ?? ''}`];
  const [result] = await together([
    transport.in(path).attempt(args, { timeoutMs: listTimeoutMs }),
    enterRepository(transport, path),
  ]);
  if (!result.ok) throw transferError(repository, result);
  return refsIn(result.stdout.toString());
}

function refsIn(listing: string): Map<string, string> {
  const lines = listing.split('\n').slice(0, -1);
  return new Map(
    lines.map((line) => {
      const [id = '', name = ''] = line.split('\t');
      return [name, id];
    }),
  );
}

export async function listRemote(
  repository: Repository,
  options: string[],
  patterns: string[],
): Promise<string> {
  const { transport, fetchOptions, address, path } = repository;
  if (path) await enterRepository(transport, path);
  const result = await transport.attempt(
    ['ls-remote', ...options, ...fetchOptions, '--', path ?? address, ...patterns],
    { timeoutMs: listTimeoutMs },
  );
  if (!result.ok) throw transferError(repository, result);
  return result.stdout.toString();
}

const lastingTrouble =
  /authentication failed|could not read (?:username|password)|permission denied|access denied|not found|not exported|does not appear to be a git repo|host key verification|certificate|error: 40[134]/i;

export function transferError(repository: Repository, result: GitResult): CountersignError {
  const said = `The repository ${repository.address} could not be reached: ${complaintOf(result)}.`;
  if (/error: 30\d/.test(result.stderr)) {
    const advice = 'It answers with a redirect, which no login follows. Give its present address.';
    return new CountersignError('refused', `${said} ${advice}`);
  }
  if (repository.path || lastingTrouble.test(result.stderr)) {
    return new CountersignError('refused', `${said} ${adviceOn(repository)}`);
  }
  return new CountersignError('unavailable', `${said} Check the address and the network.`);
}

function adviceOn({ address, connection }: Repository): string {
  if (connection) {
    return `Check the address, and that the token of the connection "${connection}" is valid and has the rights to it.`;
  }
  const orConnect = address.startsWith('http')
    ? ' If it is private, name a `github` or `git` connection for it under `connections`.'
    : '';
  return `Check the address, and that git can use it with no prompt as the service's user.${orConnect}`;
}
